// Times the main views, from the user's action until the answer is on the page, against a daemon that is running.
// OSTRACA_ADDRESS is its address. OSTRACA_SHERD is a sherd there, which carries OSTRACA_DESIGN.

import { test, type Locator } from "@playwright/test";

const { OSTRACA_ADDRESS = "", OSTRACA_SHERD = "", OSTRACA_DESIGN = "" } = process.env;

test("the main views", async ({ browser }) => {
  const times = new Map<string, number[]>();
  for (let round = 0; round < 3; ++round) {
    const page = await browser.newPage();
    const time = async (what: string, act: () => Promise<unknown>, answer: Locator) => {
      const start = performance.now();
      await act();
      // Playwright's own waits back off by up to half a second.
      while (!(await answer.first().isVisible())) await page.waitForTimeout(5);
      times.set(what, [...(times.get(what) ?? []), performance.now() - start]);
    };
    const cards = page.getByRole("tabpanel").getByRole("link");
    const card = cards.filter({ hasText: OSTRACA_SHERD });
    const hits = page.getByRole("list", { name: "Hits" }).getByRole("button");
    await time("opening the collection", () => page.goto(OSTRACA_ADDRESS), cards.locator("img"));
    await time("the search box", () => page.getByRole("searchbox").fill(OSTRACA_SHERD), card);
    await time(
      "a sherd, laid on its design",
      () => card.first().dispatchEvent("click"),
      page.getByRole("application", { name: `${OSTRACA_SHERD} laid on ${OSTRACA_DESIGN}` }),
    );
    await time(
      "a design, with its sherds",
      () => page.goto(`${OSTRACA_ADDRESS}/#/design?id=${encodeURIComponent(OSTRACA_DESIGN)}`),
      hits.filter({ hasText: /(?<!No )Match$/, hasNotText: OSTRACA_DESIGN }),
    );
    await page.close();
  }
  for (const [what, all] of times)
    console.log(`| ${what} | ${(all.sort((a, b) => a - b)[1] ?? 0).toFixed(0)} |`);
});
