import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { simulated, type Archive } from "./archive";
import { expect, test } from "./workbench";

const RED = [178, 24, 43];

/** Adds the slab again as `cast`: at 0.9 of its size, with a bump near the middle of its front. */
function addCast(archive: Archive) {
  const file = readFileSync(simulated("reliefs/slab-01.ply"));
  const start = file.indexOf("end_header\n") + "end_header\n".length;
  const count = Number(/element vertex (\d+)/.exec(file.toString("latin1", 0, start))?.[1]);
  for (let at = start; at < start + 12 * count; at += 12) {
    const [x = 0, y = 0, z = 0] = [0, 4, 8].map((it) => file.readFloatLE(at + it));
    const bump = z > 0 ? 5 * Math.exp(-(x * x + y * y) / 200) : 0;
    [x, y, z + bump].forEach((it, axis) => file.writeFloatLE(0.9 * it, at + 4 * axis));
  }
  writeFileSync(join(archive.folder, "cast.ply"), file);
  archive.run("add", join(archive.folder, "cast.ply"), "--kind", "relief", "--units", "mm");
  archive.run("set", "slab-01", "--units", "mm");
}

test("a cast is compared side by side, in turn and as a map, and is confirmed in review", async ({
  app,
  page,
  archive,
}) => {
  addCast(archive);
  await app.open("/object?id=slab-01");
  await app.button("Compare with…").click();
  await page.getByLabel("The other object's id").fill("cast");
  await page.keyboard.press("Enter");
  await expect(page.getByText("cast is 0.900 of the size of slab-01.")).toBeVisible();
  await expect(
    page.getByRole("list", { name: "Findings" }).getByRole("listitem").first(),
  ).toContainText(/cast is [45](\.\d)? mm higher/);
  await app.expectAccessible();

  const second = app.viewport("cast against slab-01");
  const before = await second.screenshot();
  await app.drag(app.viewport("The relief of slab-01"), [0, 0], [20, 0]);
  await expect.poll(async () => before.equals(await second.screenshot())).toBe(false);
  await app.choose("Blink");
  const title = page.getByRole("region", { name: "The second" }).getByRole("heading");
  await expect.poll(() => title.textContent(), { intervals: [100] }).toBe("slab-01");
  await expect.poll(() => title.textContent(), { intervals: [100] }).toBe("cast");
  await app.choose("Map");
  await expect.poll(async () => app.count(await second.screenshot(), RED)).toBeGreaterThan(20);
  expect(await app.count(await app.exportFigure(/Figure/), RED)).toBeGreaterThan(20);

  archive.run("reindex");
  await app.open("/review");
  const queue = page.getByRole("list", { name: "Next in the queue" });
  await expect(queue).toContainText("cast and slab-01");
  while (!(await queue.getByRole("listitem").first().textContent())?.includes("cast and")) {
    const count = await queue.getByRole("listitem").count();
    await page.keyboard.press("s");
    await expect(queue.getByRole("listitem")).toHaveCount(count - 1);
  }
  await expect(app.viewport("slab-01 against cast")).toBeVisible();
  await page.keyboard.press("c");
  await expect(page.getByText("Confirmed cast and slab-01.")).toBeVisible();
  expect(archive.run("decisions").decisions).toMatchObject([{ relation: "mould", pose: null }]);
});

test("two things that do not match are said not to", async ({ app, page }) => {
  await app.open("/compare?first=object:slab-01&second=object:s001");
  await expect(page.getByText("so there is nothing to lay over each other")).toBeVisible();
  await expect(app.button("Confirm")).toBeHidden();
});
