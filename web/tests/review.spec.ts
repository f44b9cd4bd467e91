import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readCsv, simulated } from "./archive";
import { expect, test } from "./workbench";

test(
  "the queue is confirmed, rejected, skipped and undone from the keyboard",
  { tag: "@main" },
  async ({ app, page, archive }) => {
    app.tolerated = /409/;
    const proposals = archive.run("proposals").proposals as { object: string; design: string }[];
    const pair = (index: number) => proposals[index] ?? { object: "", design: "" };
    const formatDecision = (index: number, ruling: string) =>
      `object:${pair(index).object} design:${pair(index).design} ${ruling}`;
    const expectShown = (index: number) =>
      expect(app.viewport(`${pair(index).object} laid on ${pair(index).design}`)).toBeVisible();
    await app.open("/review");
    for (const [index, key] of ["c", "r", "s"].entries()) {
      await expectShown(index);
      await page.keyboard.press(key);
    }
    await expectShown(3);
    await app.expectAccessible();
    expect(archive.currentDecisions()).toEqual([
      formatDecision(0, "confirmed"),
      formatDecision(1, "rejected"),
    ]);
    expect(readCsv(await app.export(/open proposals/))).toHaveLength(proposals.length - 2);
    expect(readCsv(await app.export(/all decisions/))).toHaveLength(2);

    for (const index of [2, 1]) {
      await page.keyboard.press("u");
      await expectShown(index);
    }
    await expect(page.getByText(`Withdrew your rejection of ${pair(1).object} and`)).toBeVisible();
    expect(archive.currentDecisions()).toEqual([formatDecision(0, "confirmed")]);
    // A key that is held down counts once.
    await page.keyboard.down("c");
    await expectShown(2);
    await page.keyboard.down("c");
    await page.keyboard.up("c");
    await page.keyboard.press("s");
    await expectShown(3);
    expect(archive.currentDecisions()).toEqual([
      formatDecision(0, "confirmed"),
      formatDecision(1, "confirmed"),
    ]);
    // What a colleague has decided meanwhile is neither overruled nor withdrawn.
    archive.run("confirm", pair(3).object, pair(3).design);
    await page.keyboard.press("r");
    await expect(page.getByText("somebody has just decided")).toBeVisible();
    await page.keyboard.press("u");
    await expectShown(3);
    expect(archive.currentDecisions()).toContain(formatDecision(3, "confirmed"));
    await page.reload();
    await expect(
      page.getByRole("heading", { name: `${proposals.length - 3} to review` }),
    ).toBeVisible();
  },
);

test("the queue starts with its first page, and decisions make it miss none of the rest", async ({
  app,
  page,
  archive,
}) => {
  const proposals = archive.run("proposals").proposals as { object: string; design: string }[];
  // Pages have two each, and all but the first are held back until the queue has changed.
  let release: (() => void) | undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  let asked = 0;
  await page.route(/api\/proposals\?.*limit=1000/, async (route) => {
    if (asked++ > 0) await released;
    await route.continue({ url: route.request().url().replace("limit=1000", "limit=2") });
  });
  const listed = page.getByRole("list", { name: "Next in the queue" }).getByRole("link");
  await app.open("/review");
  await expect(app.viewport("laid on")).toBeVisible();
  await expect(page.getByRole("heading", { name: `${proposals.length} to review` })).toBeVisible();
  await expect(listed).toHaveCount(2);
  await page.keyboard.press("c");
  await expect(listed).toHaveCount(1);
  release?.();
  await expect(listed).toHaveText(
    proposals.slice(1).map((it) => `${it.object} and design ${it.design}`),
  );
});

test("the status has the set-aside files and the report, and starts a reindex", async ({
  app,
  page,
  archive,
}) => {
  const watched = join(archive.folder, "scanner");
  mkdirSync(watched);
  writeFileSync(join(watched, "<i>torn.ply"), "words");
  writeFileSync(join(archive.root, "settings.toml"), "watch.settle_seconds = 0.1");
  await archive.stop();
  archive.run("remove", "s001");
  archive.run("add", simulated("scans/s001.xyz"), "--prefix", "again/");
  await archive.start("--watch", watched);

  await app.open("/status");
  await expect(page.getByRole("region", { name: "Files set aside" })).toContainText(
    /<i>torn\.ply.*does not start as a PLY/,
  );
  await expect(page.getByRole("region", { name: "Queue" })).toContainText(watched);
  await app.button("Reindex now").click();
  await page.getByText("New objects: 1").click();
  await expect(page.getByRole("link", { name: "again/s001" })).toBeVisible();
  await app.expectAccessible();
});
