// Adding, correcting, renaming, holding and removing; and the collection's search and export.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readCsv, simulated } from "./archive";
import { expect, test, type WorkbenchPage } from "./workbench";

const asFile = (name: string, text: string | Buffer) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

async function manage(app: WorkbenchPage, change: string, typed: string) {
  await app.button("Manage").click();
  await app.page.getByRole("menuitem", { name: change }).click();
  await app.page.getByRole("dialog").getByRole("textbox").fill(typed);
  await app.page.getByRole("dialog").getByRole("button", { name: change }).click();
}

test("an object is renamed, held, released and removed", async ({ app, page, archive }) => {
  const cards = page.getByRole("tabpanel").getByRole("link");
  await app.open("/");
  await page.getByRole("link", { name: "s001" }).click();
  await expect(app.hits.first()).toBeVisible();
  await manage(app, "Rename", "first");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("first");
  await expect(app.hits.first()).toBeVisible();
  await manage(app, "Hold", "under review");
  await expect(page.getByRole("list", { name: "Holds" })).toContainText(/first.*under review/);
  await app.expectAccessible();
  await page.getByRole("link", { name: "Collection" }).click();
  await expect(cards).toHaveCount(5);

  await page.goBack();
  await app.button("Release object:first").click();
  await expect(page.getByText("What is on hold is hidden")).toBeVisible();
  await app.open("/object?id=first");
  await expect(app.hits.first()).toBeVisible();
  await manage(app, "Remove", "first");
  await expect(cards).toHaveCount(5);
  expect(archive.run("list").total).toBe(10);
});

test("queued files are named, can be left out, stay under their tab, and failures are kept", async ({
  app,
  page,
}) => {
  app.tolerated = /status of 4/;
  const points = readFileSync(simulated("scans/s001.xyz"), "utf8").replaceAll(" ", ",");
  const queued = page.getByRole("group", { name: "Files to add" });
  await app.open("/");
  await app.button("Add").click();
  await page
    .getByLabel("Choose files")
    .setInputFiles([
      asFile("points.csv", `x,y,z\n${points}`),
      asFile("torn.ply", "words"),
      asFile("unwanted.xyz", "1 2 3"),
      asFile("finds.csv", "id,length,width,weight\ns001,41,30,12\ns002,52,33,15\n"),
    ]);
  await expect(queued).toHaveText(/^points\.csv\s*torn\.ply\s*unwanted\.xyz/);
  await expect(page.getByText("Files that wait under Catalogue: 1")).toBeVisible();
  await app.button("Leave out unwanted.xyz").click();
  await app.expectAccessible();
  await app.choose("Drawings");
  await expect(queued).toBeHidden();
  await app.choose("Scans");
  await app.button("Add 2 files").click();
  await expect(page.getByText("1 failed, 1 added")).toBeVisible();
  await page.getByRole("link", { name: "Open sherd points" }).click();
  await app.button("Some files failed: see why").click();
  await expect(page.getByRole("dialog")).toContainText("does not start as a PLY");

  await app.choose("Catalogue");
  await app.button("Add finds.csv").click();
  await expect(page.getByText("Rows joined to their objects by “id”: 2.")).toBeVisible();
  await app.choose("Drawings");
  await app.button("Move them here").click();
  await expect(queued).toContainText("torn.ply");
});

test("unmatched rows of a catalogue each get their own reason", async ({ app, page, archive }) => {
  archive.run("rename", "s002", "007");
  await app.open("/");
  await app.add("Catalogue", asFile("c.csv", "id,ware\ns001,a\n7,b\nd01,c\nlater,d\n"));
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(
    "Row 3 (7): no such id, but there is 007: save that column as text.",
  );
  await expect(dialog).toContainText(
    "write design:d01; or tick “Its ids are those of designs” above.",
  );
  await expect(dialog.getByLabel("Its ids are those of designs")).toBeVisible();
  await expect(dialog).not.toContainText("--");
});

test("the search puts an exact number first and ignores accents, and its export imports back", async ({
  app,
  page,
  archive,
}) => {
  const catalogue = join(archive.folder, "c.csv");
  writeFileSync(
    catalogue,
    "id,site,accession,kind\ns001,Étowah,1987.12,rim\ns005,Leake,1987.1,body\ndesign:d01,Leake,,owl\n",
  );
  archive.run("catalog", "import", catalogue);
  const cards = page.getByRole("tabpanel").getByRole("link");
  await app.open("/?text=1987.1");
  await expect(cards).toHaveText(["s005accession: 1987.1", "s001accession: 1987.12"]);
  await page.getByRole("searchbox").fill("etowah");
  await expect(cards).toHaveText(["s001site: Étowah"]);

  for (const [kind, ids] of Object.entries({ sherd: ["s005"], design: ["design:d01"] })) {
    await app.open(`/?text=leake&kind=${kind}`);
    await expect(cards).toHaveText([new RegExp(ids[0]?.replace("design:", "") ?? "")]);
    const path = await app.export(/CSV/);
    expect(readCsv(path).map((it) => it.id)).toEqual(ids);
    expect(archive.run("catalog", "import", path)).toMatchObject({ matched: 1, changed: 0 });
  }
});

test("a relief's page has its warnings, and Correct says how it is read now", async ({
  app,
  page,
  archive,
}) => {
  const relief = join(archive.folder, "tiny.xyz");
  const points = readFileSync(simulated("scans/s001.xyz"), "utf8");
  writeFileSync(
    relief,
    points.replace(/\S+/g, (it) => String(Number(it) / 1000)),
  );
  archive.run("add", relief);
  await app.open("/object?id=tiny");
  await expect(page.getByText(/taken for a relief.*under “Correct” on its page/)).toBeVisible();
  await app.button("Correct").click();
  await expect(page.getByRole("table", { name: "How it is read now" })).toContainText(
    "Treated asrelief",
  );
  await page.getByLabel("Units of 3D files").selectOption("m");
  await app.button("Read it again").click();
  await expect(app.hits.first()).toContainText("Design d01");
  await app.button("Correct").click();
  await expect(page.getByRole("table", { name: "How it is read now" })).toContainText("m (stated)");
});

test("messages name only the controls that the user has", async ({ app, page, archive }) => {
  app.tolerated = /status of 4/;
  await app.open("/drawing");
  const png = readFileSync(simulated("designs/d02.png"));
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${png.readUInt32BE(16) / 4}mm" height="${png.readUInt32BE(20) / 4}mm">
    <image width="100%" height="100%" href="data:image/png;base64,${png.toString("base64")}"/></svg>`;
  await page.getByLabel("Drawing", { exact: true }).setInputFiles(asFile("d01.svg", svg));
  await app.button("Keep as a design").click();
  await app.button("Keep").click();
  await expect(page.getByRole("alert")).toContainText(
    "is taken by another file; give it another id.",
  );

  const relief = join(archive.folder, "tiny.xyz");
  writeFileSync(
    relief,
    readFileSync(simulated("scans/s001.xyz"), "utf8").replace(/\S+/g, (it) =>
      String(Number(it) / 1000),
    ),
  );
  archive.run("add", relief);
  const token = archive.run("token", "add", "visitor").token as string;
  await app.open("/object?id=tiny");
  await page.reload();
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await expect(page.getByText(/taken for a relief.*an editor can see to that/)).toBeVisible();
});
