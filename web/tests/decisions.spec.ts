// A page records and shows only what somebody has decided.

import { readCsv, simulated } from "./archive";
import { expect, test } from "./workbench";

test("a pair that was confirmed elsewhere is shown, and exported, where it was confirmed", async ({
  app,
  page,
  archive,
}) => {
  const exported = async () => readCsv(await app.export(/CSV/)).find((it) => it.design === "d02");
  await app.open("/object?id=s001&hit=d02");
  await expect(app.viewport("s001 laid on d02")).toBeVisible();
  const plain = await exported();
  // A wrong design fits each part of a sherd somewhere else.
  await app.open("/object?id=s001&hit=d02&mirror=1&part=-30_-30*0_-30*0_30*-30_30");
  await expect.poll(async () => (await exported())?.x_mm).not.toBe(plain?.x_mm);
  const seen = await exported();
  expect(
    Math.hypot(Number(seen?.x_mm) - Number(plain?.x_mm), Number(seen?.y_mm) - Number(plain?.y_mm)),
  ).toBeGreaterThan(5);
  await app.button("Confirm").click();
  await expect(page.getByText("Confirmed: same design")).toBeVisible();
  expect(archive.run("decisions").decisions).toMatchObject([
    { made_with: { options: { "options.mirror": "true" } } },
  ]);

  await app.open("/object?id=s001&hit=d02");
  const { x_mm, y_mm, turn_deg, mirrored } = seen ?? {};
  await expect
    .poll(exported)
    .toMatchObject({ x_mm, y_mm, turn_deg, mirrored, decided: "confirmed design" });

  await app.open("/object?id=s001&hit=d02&part=0_-30*30_-30*30_30*0_30");
  await expect(page.getByText("Confirmed at another placement: same design")).toBeVisible();
  await expect(app.hits.filter({ hasText: "d02" })).not.toHaveText(/Confirmed$/);
  await app.button("Confirm here instead").click();
  await expect(app.hits.filter({ hasText: "d02" })).toHaveText(/Confirmed$/);
});

test("a double click does one thing", async ({ app, page, archive }) => {
  const proposals = archive.run("proposals").proposals as { object: string; design: string }[];
  const shown = (index: number) => app.viewport(`${proposals[index]?.object ?? ""} laid on`);
  await app.open("/review");
  await expect(shown(0)).toBeVisible();
  await app.doubleClick(app.button("Confirm"), () => expect(shown(1)).toBeVisible());
  await app.button("Skip").click();
  await expect(page.getByText(`Skipped ${proposals[1]?.object ?? ""}`)).toBeVisible();

  await app.open(`/object?id=${proposals[1]?.object ?? ""}`);
  await app.doubleClick(app.button("Confirm"), async () => {
    await expect(app.button("Withdraw")).toBeVisible();
    await expect(page.getByText("Saving…")).toBeHidden();
  });
  const { side, polarity } = archive.run("show", "s006");
  await app.open("/object?id=s006");
  const flip = app.button(/^(Turn over|Invert)$/);
  await app.doubleClick(flip, async () => {
    await expect.poll(() => archive.run("show", "s006")).not.toMatchObject({ side, polarity });
    await expect(flip).toBeEnabled();
  });
  await expect(flip).toBeEnabled();
  expect(archive.run("show", "s006")).not.toMatchObject({ side, polarity });
  expect(archive.run("decisions").decisions).toMatchObject([
    { ruling: "confirmed" },
    { ruling: "confirmed" },
  ]);
});

test("a double click starts one reindex, and earlier reports and proposals stay in reach", async ({
  app,
  page,
  archive,
}) => {
  const { total } = archive.run("proposals") as { total: number };
  const { number } = archive.run("report") as { number: number };
  archive.run("remove", "s001");
  archive.run("add", simulated("scans/s001.xyz"), "--prefix", "again/");
  await app.open("/status");
  await app.doubleClick(app.button("Reindex now"), async () => {
    await expect(page.getByText("New objects: 1")).toBeVisible();
    await expect(app.button("Reindex now")).toBeVisible();
  });
  await expect(app.button("Reindex now")).toBeVisible();
  expect(archive.run("report").number).toBe(number + 1);
  await app.button("Reindex now").click();
  await expect(page.getByText("Nothing was new")).toBeVisible();
  await expect(page.getByText("Proposals still open").locator("+ dd")).toHaveText(String(total));
  await app.button("Earlier").click();
  await expect(page.getByText("New objects: 1")).toBeVisible();
  await app.expectAccessible();
});

test("a colleague's decision is not replaced unseen, and a note outlasts every mishap", async ({
  app,
  page,
  archive,
}) => {
  app.tolerated = /409/;
  const openForm = () => app.button("Decide with a relation or a note").click();
  await app.open("/object?id=s001");
  await openForm();
  await page.getByLabel("Note", { exact: true }).fill("the same crack");
  await app.viewport("The relief of s001").click();
  await expect(page.getByLabel("Note", { exact: true })).toBeHidden();
  await app.hits.nth(1).click();
  await app.hits.first().click();

  archive.run("reject", "s001", "d01", "--by", "colleague", "--note", "another eye. ".repeat(300));
  await app.button("Confirm").click();
  await expect(page.getByRole("alert")).toContainText("colleague has rejected this meanwhile");
  await expect(page.getByText("Rejected: another design")).toBeVisible();
  expect(archive.currentDecisions()).toEqual(["object:s001 design:d01 rejected"]);
  await expect(app.button("Withdraw")).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await app.expectAccessible();

  await openForm();
  await expect(page.getByLabel("Note", { exact: true })).toHaveValue("the same crack");
  await app.button("Confirm this").click();
  await expect(page.getByText("“the same crack”")).toBeVisible();
});

test("a confirmed design stays in view beyond the first page, for a marked part too", async ({
  app,
  archive,
}) => {
  archive.run("confirm", "s001", "d03");
  for (const part of ["", "&part=-30_-30*20_-30*20_30*-30_30"]) {
    await app.open(`/object?id=s001&top=1${part}`);
    await expect(app.hits).toHaveText([
      /^1\. Design d01/,
      /^Design d03.*Not among the best.*Confirmed/,
    ]);
  }
});
