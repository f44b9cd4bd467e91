import { readCsv, simulated } from "./archive";
import { expect, test } from "./workbench";

test("the collection is searched and filtered, and Back retraces the steps", async ({
  app,
  page,
}) => {
  const catalogue = readCsv(simulated("catalog.csv"));
  const site = catalogue[0]?.site ?? "";
  const atSite = catalogue.filter((it) => it.site === site).map((it) => it.id ?? "");
  const cards = page.getByRole("tabpanel").getByRole("link");
  await app.open("/");
  await expect(cards.locator("img")).toHaveCount(6);
  await app.expectAccessible();

  await app.button("Filter").click();
  await expect(app.button(`${site} ${atSite.length}`)).toBeVisible();
  await app.expectAccessible();
  await app.button(`${site} ${atSite.length}`).click();
  await expect(cards).toHaveText(atSite);
  expect(readCsv(await app.export(/CSV/)).map((it) => it.id)).toEqual(atSite);
  await page.goBack();
  await expect(cards).toHaveCount(6);

  await page.getByRole("searchbox").fill("SLAB");
  await expect(cards).toHaveText(["slab-01"]);
  await page.getByRole("tab", { name: "designs" }).click();
  await expect(page.getByText("No design fits this search.")).toBeVisible();
  await page.goBack();
  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("");
  await expect(cards).toHaveCount(6);
});

test("a card opens even if it is clicked just after typing", async ({ app, page }) => {
  await app.open("/");
  await expect(page.getByRole("tabpanel").locator("img")).toHaveCount(6);
  const browser = await page.context().newCDPSession(page);
  await browser.send("Emulation.setCPUThrottlingRate", { rate: 20 });
  await page.getByRole("link", { name: /s001/ }).evaluate((card: HTMLElement) => {
    document.querySelector<HTMLElement>("input[type=search]")?.focus();
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Types within this same task.
    document.execCommand("insertText", false, "s0");
    card.click();
    // The search falls due before the next page is drawn.
    for (const end = performance.now() + 500; performance.now() < end;);
  });
  await expect(page.getByRole("searchbox")).toBeHidden();
  await browser.send("Emulation.setCPUThrottlingRate", { rate: 1 });
  await expect(page).toHaveURL(/#\/object\?id=s001/);
});

test("of 100,000 objects only those in sight are drawn or fetched", async ({ app, page }) => {
  // Pads the daemon's list with names that all get the thumbnail of one sherd.
  const sherds = Array.from({ length: 100_000 }, (_, i) => `copy ${i}`);
  await page.route("**/api/browse?*", async (route) => {
    const listed = (await (await route.fetch()).json()) as object;
    await route.fulfill({ json: { ...listed, sherds } });
  });
  let fetched = 0;
  await page.route("**/api/thumbnails/*", (route) => {
    ++fetched;
    return route.continue({ url: `${app.archive.address}/api/thumbnails/s001` });
  });
  await app.open("/");
  await expect(page.getByRole("tab", { name: "sherds 100,000" })).toBeVisible();
  await page.locator(".grid").evaluate((grid) => {
    grid.scrollTo(0, grid.scrollHeight);
  });
  const last = page.getByRole("link", { name: "copy 99999" });
  await expect(last.locator("img")).toBeInViewport();
  expect(await page.getByRole("listitem").count()).toBeLessThan(50);
  expect(fetched).toBeLessThan(100);
  await page.getByRole("link", { name: "Status" }).click();
  await page.goBack();
  await expect(last).toBeInViewport();
});

test("a wrong address and a lost daemon each say what to do", async ({ app, page, archive }) => {
  app.tolerated = /404|ERR_CONNECTION|ERR_EMPTY_RESPONSE/;
  await app.open("/object?id=nothing");
  await expect(page.getByRole("alert")).toContainText("look for it in the collection");
  await app.expectAccessible();
  await archive.stop();
  await app.open("/object?id=s001");
  await expect(page.getByRole("alert")).toContainText("that Ostraca is running");
  await archive.start();
  await app.button("Try again").click();
  await expect(app.hits.first()).toContainText("Design d01");
});

test("on a tablet nothing runs off the side, and a finger marks", async ({ app, page }) => {
  await page.setViewportSize({ width: 768, height: 1024 });
  // The previous page lingers briefly, so each landmark must be absent from it.
  const views = {
    "/": page.getByRole("tabpanel").locator("img").first(),
    "/review": app.viewport("laid on"),
    "/status": page.getByText("Proposals still open"),
    "/design?id=d01": app.viewport("The drawing d01"),
    "/object?id=s001": app.viewport("The relief of s001"),
  };
  for (const [route, landmark] of Object.entries(views)) {
    await app.open(route);
    await expect(landmark).toBeVisible();
    expect(await page.locator("main").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  }
  await app.choose("Box");
  const { x, y } = (await app.viewport("The relief of").boundingBox()) ?? { x: 0, y: 0 };
  const browser = await page.context().newCDPSession(page);
  for (const [type, by] of [
    ["touchStart", 100],
    ["touchMove", 200],
    ["touchMove", 290],
  ] as const)
    await browser.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: [{ x: x + by, y: y + by }],
    });
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect(page).toHaveURL(/part=/);
});
