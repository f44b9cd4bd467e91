import { readFileSync } from "node:fs";
import { readCsv, simulated } from "./archive";
import { expect, test } from "./workbench";

const AGREES = [0, 94, 184];
const DISAGREES = [230, 110, 0];
const CLAY = [156, 129, 102];

test(
  "a design leads to its sherds, placed on it and counted by site",
  { tag: "@main" },
  async ({ app, page }) => {
    await app.open("/?kind=design");
    await page.getByRole("link", { name: "d02" }).click();
    await expect(app.hits.filter({ hasText: /(?<!No )Match$/ })).toHaveCount(2);
    const rows = readCsv(await app.export(/CSV/)).slice(0, 2);
    expect(rows.map((it) => it.sherd).sort()).toEqual(["s002", "s005"]);
    for (const { sherd = "", x_mm, y_mm, "catalog.site": site = "" } of rows) {
      const truth = readCsv(simulated("truth/labels.csv")).find((it) => it.file?.includes(sherd));
      expect(
        Math.hypot(Number(x_mm) - Number(truth?.x_mm), Number(y_mm) - Number(truth?.y_mm)),
      ).toBeLessThan(4);
      const count = rows.filter((it) => it["catalog.site"] === site).length;
      await expect(page.getByRole("row", { name: site }).getByRole("cell").nth(1)).toHaveText(
        String(count),
      );
    }
    await app.expectAccessible();

    await app.hits.first().press("ArrowDown");
    await expect(app.viewport(`${rows[1]?.sherd ?? ""} laid on d02`)).toBeVisible();
    await page.reload();
    await expect(app.hits.nth(1)).toHaveAttribute("aria-pressed", "true");
    await page.goBack();
    await expect(page.getByRole("tab", { name: "designs" })).toHaveAttribute(
      "aria-selected",
      "true",
    );
    await app.open("/design?id=d02&hit=gone");
    await expect(page.getByText("gone is not among these hits")).toBeVisible();
    await expect(app.button("Confirm")).toBeHidden();
  },
);

test("the evidence shows agreement, fades, blinks, and goes into a figure", async ({
  app,
  page,
}) => {
  await app.open("/object?id=s001");
  // The evidence may be drawn before the sherd's height map has loaded.
  await expect(app.viewport("The relief of s001")).toBeVisible();
  const overlay = app.viewport("s001 laid on d01");
  const count = async (colour: number[]) => app.count(await overlay.screenshot(), colour);
  await expect.poll(() => count(AGREES)).toBeGreaterThan(2000);
  expect(await count(DISAGREES)).toBeLessThan((await count(AGREES)) / 3);
  await page.getByRole("checkbox", { name: "Agreement" }).uncheck();
  expect(await count(AGREES)).toBe(0);
  await page.getByRole("slider").press("End");
  const whole = await count(CLAY);
  await page.getByRole("slider").press("Home");
  expect(await count(CLAY)).toBeLessThan(whole / 3);
  await page.getByLabel("Blink").check();
  const often = { intervals: [50] };
  await expect.poll(() => count(CLAY), often).toBeGreaterThan(0.9 * whole);
  await expect.poll(() => count(CLAY), often).toBeLessThan(whole / 3);

  for (const figure of [/this hit/, /best hits/])
    expect(await app.count(await app.exportFigure(figure), AGREES)).toBeGreaterThan(1000);
});

test("the light follows the pointer, the curves come and go, and the scale bar is true", async ({
  app,
  page,
  archive,
}) => {
  await app.open("/object?id=s001");
  const sherdView = app.viewport("The relief of s001");
  const painted = () => sherdView.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  await expect(app.hits.first()).toBeVisible();
  for (const x of [20, 400]) {
    const before = await painted();
    await sherdView.hover({ position: { x, y: 240 } });
    await expect.poll(async () => (await painted()) === before).toBe(false);
  }
  expect(await app.count(await sherdView.screenshot(), AGREES)).toBe(0);
  await page.getByRole("checkbox", { name: "Curves" }).check();
  expect(await app.count(await sherdView.screenshot(), AGREES)).toBeGreaterThan(300);

  // The opaque pixels, measured with the bar, are the sherd's area.
  const bar = page.getByRole("region", { name: "The sherd" }).locator(".scale-bar");
  const mmPerPx =
    parseFloat(await bar.innerText()) / ((await bar.locator("span").boundingBox())?.width ?? 0);
  const pixels = await sherdView.evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
    return data?.filter((it, i) => i % 4 === 3 && it > 127).length ?? 0;
  });
  const { extent } = archive.run("show", "s001") as { extent: { area_mm2: number } };
  expect((pixels * mmPerPx ** 2) / extent.area_mm2).toBeCloseTo(1, 1);
});

test("a marked part of a sherd is searched alone, and a sherd can be turned over", async ({
  app,
  page,
}) => {
  const overlap = async () => {
    await expect(app.hits.first()).toContainText("Design d02");
    return Number(readCsv(await app.export(/CSV/))[0]?.overlap_mm2);
  };
  await app.open("/object?id=s002");
  const whole = await overlap();
  await app.choose("Lasso");
  await app.drag(app.viewport("The relief of"), [-130, -130], [130, -130], [130, 130], [-130, 130]);
  await expect(app.button("Search with all of it")).toBeVisible();
  expect(await overlap()).toBeLessThan(0.85 * whole);
  await page.goBack();
  await expect(app.button("Search with all of it")).toBeHidden();
  expect(await overlap()).toBe(whole);

  await app.button("Turn over").click();
  await expect(page.getByText("No design matches")).toBeVisible();
  await app.button("Turn over").click();
  await expect(app.hits.first()).toHaveText(/Design d02.*Match$/);
});

test("a new drawing is measured, searched with, and kept", async ({ app, page, archive }) => {
  archive.run("remove", "d03");
  const png = readFileSync(simulated("designs/d03.png"));
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  await app.open("/drawing");
  await app.expectAccessible();
  await page.getByLabel("Drawing", { exact: true }).setInputFiles(simulated("designs/d03.png"));
  const viewport = app.viewport("The new drawing");
  const box = (await viewport.boundingBox()) ?? { width: 0, height: 0 };
  // From the top of the image to its bottom. It fills 90% of the viewport.
  const half = (0.9 * Math.min(box.width / width, box.height / height) * height) / 2;
  await app.drag(viewport, [0, -half], [0, half]);
  await page.getByLabel("Length of the line").fill(String(height / 4));
  await app.expectAccessible();
  await app.button("Search for its sherds").click();
  for (const rank of [0, 1]) await expect(app.hits.nth(rank)).toHaveText(/s00[36].*Match$/);
  expect(archive.run("design", "list").total).toBe(2);

  await app.viewport("The drawing d03").press("Enter");
  await expect(page).toHaveURL(/part=/);
  await app.button("Keep as a design").click();
  await page.getByLabel("Its id").fill("owl 1.2");
  await app.button("Keep").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("owl 1.2");
  expect(archive.run("show", "owl 1.2").mm_per_px).toBeCloseTo(0.25, 2);
});

test("a search shows its progress, and cancelling it stops the daemon's job", async ({
  app,
  page,
}) => {
  // Report the job as running, however quickly it ends.
  const polls = "**/api/jobs/*?wait=*";
  await page.route(polls, async (route) => {
    const job = (await (await route.fetch()).json()) as object;
    await route.fulfill({
      json: { ...job, state: "running", stage: "fitting", done: 1, total: 4 },
    });
  });
  await app.open("/object?id=s001");
  await expect(page.getByText("Searching: fitting 1 of 4")).toBeVisible();
  await app.expectAccessible();
  const stopped = page.waitForResponse((it) => it.request().method() === "DELETE");
  await app.button("Cancel").click();
  expect((await stopped).status()).toBe(200);
  await expect(page.getByText("The search was cancelled.")).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await app.button("Search again").click();
  await expect(app.hits.first()).toContainText("Design d01");
});
