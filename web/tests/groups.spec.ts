import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ostraca } from "./archive";
import { expect, test } from "./workbench";

test.use({ isPopulated: false });

test("scans are grouped, and their design is rebuilt, saved and identifies another sherd", async ({
  app,
  page,
  archive,
}) => {
  test.setTimeout(240_000);
  const folder = join(archive.folder, "simulated");
  const counts = ["--designs", "1", "--sherds", "12", "--reliefs", "0", "--undrawn-sherds", "0"];
  ostraca("demo", folder, ...counts, "--wear", "0.1");
  const scans = readdirSync(join(folder, "scans")).map((it) => join(folder, "scans", it));
  await app.open("/");
  await app.add("Scans", scans.slice(0, -1), "0.25");
  await page.keyboard.press("Escape");
  await app.open("/status");
  await app.button("Reindex now").click();
  await page
    .getByRole("link", { name: "Review the links between sherds" })
    .click({ timeout: 60_000 });
  await expect(app.viewport(" laid on ")).toBeVisible();
  await app.button("Confirm").click();
  await expect
    .poll(() => archive.currentDecisions())
    .toEqual([expect.stringMatching(/^object:s\d+ object:s\d+ confirmed$/)]);

  await page.getByRole("link", { name: "Groups" }).click();
  const groups = page.getByRole("list", { name: "Groups" });
  await expect(groups).toContainText("undrawn");
  await app.expectAccessible();
  await groups.getByRole("link").first().click();
  const mosaic = app.viewport("The mosaic");
  await expect(mosaic).toBeVisible();
  await app.expectAccessible();
  const whole = readFileSync(await app.export(/Drawing \(SVG\)/), "utf8");
  expect(whole).toMatch(/^<svg .*width="[\d.]+mm"/);
  const redrawn = async () => {
    await expect(mosaic).toBeVisible();
    return readFileSync(await app.export(/Drawing \(SVG\)/), "utf8");
  };

  const members = page.getByRole("list", { name: "Its sherds" }).getByRole("button");
  const count = await members.count();
  const last = await members.last().innerText();
  await members.last().click();
  await app.button("Try another pose").click();
  await expect(app.button("First pose")).toBeVisible();
  expect(await redrawn()).not.toBe(whole);
  await app.button("First pose").click();
  await app.choose("Lasso");
  await app.drag(app.viewport(`The relief of ${last}`), [-90, -90], [90, -90], [90, 90], [-90, 90]);
  await expect(app.button("Use all of it")).toBeVisible();
  expect(await redrawn()).not.toBe(whole);
  await app.button("Use all of it").click();
  await app.button("Take it out").click();
  await expect(members).toHaveCount(count - 1);
  await app.button(`Add ${last}`).click();
  await expect(members).toHaveCount(count);
  expect(await redrawn()).toBe(whole);

  expect(readFileSync(await app.exportFigure(/Figure/, "SVG"), "utf8")).toContain(
    "A design rebuilt from",
  );

  await page.getByLabel("Name of the design").fill("rebuilt");
  await app.button("Save").click();
  await expect(page.getByText("Design, reconstructed")).toBeVisible();
  await expect(app.hits.first()).toContainText("Part of the reconstruction");

  await app.add("Scans", scans.slice(-1), "0.25");
  await page.keyboard.press("Escape");
  await app.open("/object?id=s012");
  await expect(app.hits.first()).toContainText("Design rebuilt");
  await expect(app.hits.first()).toContainText("Match");
});
