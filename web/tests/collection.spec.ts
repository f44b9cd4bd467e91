import { readCsv, simulated } from "./archive";
import { expect, test } from "./bench";

test("the collection is searched and filtered, and Back retraces the steps", async ({
  bench,
  page,
}) => {
  const catalogue = readCsv(simulated("catalog.csv"));
  const site = catalogue[0]?.site ?? "";
  const atSite = catalogue.filter((it) => it.site === site).map((it) => it.id ?? "");
  const cards = page.getByRole("tabpanel").getByRole("link");
  await bench.open("/");
  await expect(cards.locator("img")).toHaveCount(6);
  await bench.expectAccessible();

  await bench.button("Filter").click();
  await expect(bench.button(`${site} ${atSite.length}`)).toBeVisible();
  await bench.expectAccessible();
  await bench.button(`${site} ${atSite.length}`).click();
  await expect(cards).toHaveText(atSite);
  expect(readCsv(await bench.export(/CSV/)).map((it) => it.id)).toEqual(atSite);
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

test("of 100,000 objects only those in sight are drawn or fetched", async ({ bench, page }) => {
  // The daemon's own list, made long by names that all stand for one of its sherds.
  const sherds = Array.from({ length: 100_000 }, (_, i) => `copy ${i}`);
  await page.route("**/api/browse?*", async (route) => {
    const listed = (await (await route.fetch()).json()) as object;
    await route.fulfill({ json: { ...listed, sherds } });
  });
  let fetched = 0;
  await page.route("**/api/thumbnails/*", (route) => {
    ++fetched;
    return route.continue({ url: `${bench.archive.address}/api/thumbnails/s001` });
  });
  await bench.open("/");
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

test("a wrong address and a lost daemon each say what to do", async ({ bench, page, archive }) => {
  bench.tolerated = /404|ERR_CONNECTION|ERR_EMPTY_RESPONSE/;
  await bench.open("/object?id=nothing");
  await expect(page.getByRole("alert")).toContainText("look for it in the collection");
  await bench.expectAccessible();
  await archive.stop();
  await bench.open("/object?id=s001");
  await expect(page.getByRole("alert")).toContainText("that Ostraca is running");
  await archive.start();
  await bench.button("Try again").click();
  await expect(bench.hits.first()).toContainText("Design d01");
});

test("on a tablet nothing runs off the side, and a finger marks", async ({ bench, page }) => {
  await page.setViewportSize({ width: 768, height: 1024 });
  // The view before stays for a moment, so each is known by something that the one before lacks.
  const views = {
    "/": page.getByRole("tabpanel").locator("img").first(),
    "/review": bench.stage("laid on"),
    "/status": page.getByText("Proposals still open"),
    "/design?id=d01": bench.stage("The drawing d01"),
    "/object?id=s001": bench.stage("The relief of s001"),
  };
  for (const [route, landmark] of Object.entries(views)) {
    await bench.open(route);
    await expect(landmark).toBeVisible();
    expect(await page.locator("main").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  }
  await bench.choose("Box");
  const { x, y } = (await bench.stage("The relief of").boundingBox()) ?? { x: 0, y: 0 };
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
