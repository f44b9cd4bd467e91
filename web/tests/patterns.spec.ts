import { readFileSync } from "node:fs";
import { readCsv, simulated } from "./archive";
import { expect, test } from "./bench";

const AGREES = [0, 94, 184];
const DISAGREES = [230, 110, 0];
const CLAY = [156, 129, 102];

test("a design leads to its sherds, placed on it and counted by site", async ({ bench, page }) => {
  await bench.open("/?kind=design");
  await page.getByRole("link", { name: "d02" }).click();
  await expect(bench.hits.filter({ hasText: /(?<!No )Match$/ })).toHaveCount(2);
  const rows = readCsv(await bench.export(/CSV/)).slice(0, 2);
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
  await bench.expectAccessible();

  await bench.hits.first().press("ArrowDown");
  await expect(bench.stage(`${rows[1]?.sherd ?? ""} laid on d02`)).toBeVisible();
  await page.reload();
  await expect(bench.hits.nth(1)).toHaveAttribute("aria-pressed", "true");
  await page.goBack();
  await expect(page.getByRole("tab", { name: "designs" })).toHaveAttribute("aria-selected", "true");
  await bench.open("/design?id=d02&hit=gone");
  await expect(page.getByText("gone is not among these hits")).toBeVisible();
  await expect(bench.button("Confirm")).toBeHidden();
});

test("the evidence shows agreement, fades, blinks, and goes into a figure", async ({
  bench,
  page,
}) => {
  await bench.open("/object?id=s001");
  // The evidence may be drawn before the sherd's own relief has come.
  await expect(bench.stage("The relief of s001")).toBeVisible();
  const laid = bench.stage("s001 laid on d01");
  const count = async (colour: number[]) => bench.count(await laid.screenshot(), colour);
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
    expect(await bench.count(await bench.export(figure), AGREES)).toBeGreaterThan(1000);
});

test("the light follows the pointer, the curves come and go, and the scale bar is true", async ({
  bench,
  page,
  archive,
}) => {
  await bench.open("/object?id=s001");
  const relief = bench.stage("The relief of s001");
  const painted = () => relief.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  await expect(bench.hits.first()).toBeVisible();
  for (const x of [20, 400]) {
    const before = await painted();
    await relief.hover({ position: { x, y: 240 } });
    await expect.poll(async () => (await painted()) === before).toBe(false);
  }
  expect(await bench.count(await relief.screenshot(), AGREES)).toBe(0);
  await page.getByRole("checkbox", { name: "Curves" }).check();
  expect(await bench.count(await relief.screenshot(), AGREES)).toBeGreaterThan(300);

  // The opaque pixels, measured with the bar, are the sherd's area.
  const bar = page.getByRole("region", { name: "The sherd" }).locator(".scale-bar");
  const mmPerPx =
    parseFloat(await bar.innerText()) / ((await bar.locator("span").boundingBox())?.width ?? 0);
  const pixels = await relief.evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
    return data?.filter((it, i) => i % 4 === 3 && it > 127).length ?? 0;
  });
  const { extent } = archive.run("show", "s001") as { extent: { area_mm2: number } };
  expect((pixels * mmPerPx ** 2) / extent.area_mm2).toBeCloseTo(1, 1);
});

test("a marked part of a sherd is searched alone, and a sherd can be turned over", async ({
  bench,
  page,
}) => {
  const overlap = async () => {
    await expect(bench.hits.first()).toContainText("Design d02");
    return Number(readCsv(await bench.export(/CSV/))[0]?.overlap_mm2);
  };
  await bench.open("/object?id=s002");
  const whole = await overlap();
  await bench.choose("Lasso");
  await bench.drag(
    bench.stage("The relief of"),
    [-130, -130],
    [130, -130],
    [130, 130],
    [-130, 130],
  );
  await expect(bench.button("Search with all of it")).toBeVisible();
  expect(await overlap()).toBeLessThan(0.85 * whole);
  await page.goBack();
  await expect(bench.button("Search with all of it")).toBeHidden();
  expect(await overlap()).toBe(whole);

  await bench.button("Turn over").click();
  await expect(page.getByText("No design matches")).toBeVisible();
  await bench.button("Turn over").click();
  await expect(bench.hits.first()).toHaveText(/Design d02.*Match$/);
});

test("a new drawing is measured, searched with, and kept", async ({ bench, page, archive }) => {
  archive.run("remove", "d03");
  const png = readFileSync(simulated("designs/d03.png"));
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  await bench.open("/drawing");
  await bench.expectAccessible();
  await page.getByLabel("Drawing", { exact: true }).setInputFiles(simulated("designs/d03.png"));
  const stage = bench.stage("The new drawing");
  const box = (await stage.boundingBox()) ?? { width: 0, height: 0 };
  // From the top of the picture to its foot, which the stage fits with a tenth to spare.
  const half = (0.9 * Math.min(box.width / width, box.height / height) * height) / 2;
  await bench.drag(stage, [0, -half], [0, half]);
  await page.getByLabel("Length of the line").fill(String(height / 4));
  await bench.expectAccessible();
  await bench.button("Search for its sherds").click();
  for (const rank of [0, 1]) await expect(bench.hits.nth(rank)).toHaveText(/s00[36].*Match$/);
  expect(archive.run("design", "list").total).toBe(2);

  await bench.stage("The drawing d03").press("Enter");
  await expect(page).toHaveURL(/part=/);
  await bench.button("Keep as a design").click();
  await page.getByLabel("Its id").fill("owl 1.2");
  await bench.button("Keep").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("owl 1.2");
  expect(archive.run("show", "owl 1.2").mm_per_px).toBeCloseTo(0.25, 2);
});

test("a search shows its progress, and cancelling it stops the daemon's job", async ({
  bench,
  page,
}) => {
  // The page is kept from hearing that the job has ended, however quick it is.
  const polls = "**/api/jobs/*?wait=*";
  await page.route(polls, async (route) => {
    const job = (await (await route.fetch()).json()) as object;
    await route.fulfill({
      json: { ...job, state: "running", stage: "fitting", done: 1, total: 4 },
    });
  });
  await bench.open("/object?id=s001");
  await expect(page.getByText("Searching: fitting 1 of 4")).toBeVisible();
  await bench.expectAccessible();
  const stopped = page.waitForResponse((it) => it.request().method() === "DELETE");
  await bench.button("Cancel").click();
  expect((await stopped).status()).toBe(200);
  await expect(page.getByText("The search was cancelled.")).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await bench.button("Search again").click();
  await expect(bench.hits.first()).toContainText("Design d01");
});
