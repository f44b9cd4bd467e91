// Designs by site, figures, and bags.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ostraca, readCsv } from "./archive";
import { expect, test } from "./workbench";

test(
  "each cell of the table, and each edge of the network, leads to its sherds",
  { tag: "@main" },
  async ({ app, page, archive }) => {
    const catalogue = join(archive.folder, "c.csv");
    writeFileSync(
      catalogue,
      "id,site\ns001,<i>Leake\ns004,Milamo\ns002,<i>Leake\ns005,Milamo\ns003,Milamo\ns006,\n",
    );
    archive.run("catalog", "import", catalogue);
    for (const sherd of ["s001", "s004"])
      archive.run("confirm", sherd, "d01", "--relation", "paddle");
    const sherds = (name: string) => page.getByRole("list", { name }).getByRole("link");
    await app.open("/sites");
    await app.button("d02 at Milamo: 0 confirmed, 1 proposed").click();
    await expect(sherds("Only proposed")).toHaveText(["s005"]);
    await app.expectAccessible();

    await app.choose("Network");
    await page
      .getByRole("group", { name: "The network" })
      .getByRole("button", {
        name: "<i>Leake and Milamo: 1 paddle, 1 confirmed design, 1 proposed design",
      })
      .press("Enter");
    await expect(page.getByRole("heading", { level: 3 })).toHaveText([
      "Confirmed: one paddle. d01",
      "Confirmed: one design. d01",
      "Only proposed: one design. d02",
    ]);
    await app.expectAccessible();
    await sherds("Milamo").last().click();
    await expect(app.viewport("s005 laid on d02")).toBeVisible();
  },
);

test("tables, links and figures are the daemon's own files", async ({ app, archive }) => {
  await app.open("/sites?confirmed=1");
  archive.run("confirm", "s001", "d01");
  expect(readCsv(await app.export(/Its sherds/))).toMatchObject([
    { sherd: "s001", status: "confirmed" },
  ]);
  expect(readFileSync(await app.export(/GraphML/), "utf8")).toContain(
    "links --by site --confirmed",
  );
  await app.open("/design?id=d01");
  await expect(app.hits.first()).toBeVisible();
  const text = execFileSync("pdftotext", [await app.exportFigure(/in place/, "PDF"), "-"], {
    encoding: "utf8",
  });
  expect(text).toMatch(/Confirmed: \(\d\) s001\. Proposed: \(\d\) s004/);
});

test("a bag is exported with what is ticked, and fills another archive", async ({
  app,
  page,
  archive,
}) => {
  archive.run("confirm", "s001", "d01", "--note", "by the old mill");
  await app.open("/");
  await app.button("Export").click();
  await page.getByRole("menuitem", { name: "Bag" }).click();
  await expect(page.getByText("the notes of decisions are left out")).toBeVisible();
  await app.expectAccessible();
  await page.getByLabel("Withheld columns and notes").check();
  const buffer = readFileSync(await app.download(app.button("Save the bag")));

  await page.goto("about:blank");
  await archive.stop();
  rmSync(archive.root, { recursive: true });
  ostraca("init", archive.root);
  await archive.start();
  await app.open("/");
  await app.add("Scans", { name: "bag.zip", mimeType: "application/zip", buffer });
  await expect(page.getByText("11 added, 0 known. New: 1 decisions")).toBeVisible();
  expect(archive.run("show", "s001").decisions).toMatchObject([{ note: "by the old mill" }]);
});
