import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readCsv, simulated } from "./archive";
import { expect, test } from "./workbench";

test.use({ isPopulated: false });

const DRAWINGS = ["d01", "d02", "d03"].map((it) => simulated(`designs/${it}.png`));

/** Two ridged pieces on a floor. */
function trayPoints() {
  const lines = [];
  for (let x = 0; x < 110; x += 0.4) {
    for (let y = 0; y < 60; y += 0.4) {
      const radius = Math.hypot(x - (x < 55 ? 28 : 82), y - 30);
      const height = radius < 21 ? 7 - radius ** 2 / 200 + 0.3 * Math.sin(1.4 * radius) : 0;
      lines.push([x, y, height].map((it) => it.toFixed(2)).join(" "));
    }
  }
  return lines.join("\n");
}

test(
  "a sherd is uploaded, identified and confirmed, and still is after a restart",
  { tag: "@main" },
  async ({ app, page, archive }) => {
    await app.open("/");
    await expect(page.getByRole("heading", { name: "This archive is empty" })).toBeVisible();
    await app.expectAccessible();
    await app.add("Drawings", DRAWINGS, "0,25 mm");
    await expect(page.getByText("3 added")).toBeVisible();
    await app.button("Close").click();
    await app.add("Scans", simulated("scans/s002.ply"));
    await app.expectAccessible();
    await page.getByRole("link", { name: "Open sherd s002" }).click();

    await expect(app.hits.first()).toHaveText(/^1\. Design d02.*Match$/);
    await app.button("Your name").click();
    await page.getByRole("textbox", { name: "Your name" }).fill("curator");
    await page.keyboard.press("Escape");
    await app.button("Confirm").click();
    await expect(app.hits.first()).toContainText("Confirmed");
    await app.expectAccessible();

    const address = page.url();
    await page.goto("about:blank");
    await archive.stop("SIGKILL");
    await archive.start();
    await page.goto(address);
    await expect(app.hits.first()).toHaveText(/^1\. Design d02.*Confirmed$/);
    await expect(page.getByText("Confirmed: same design, by curator")).toBeVisible();
    await app.button("Withdraw").click();
    await expect(app.hits.first()).toHaveText(/Match$/);
    expect(archive.currentDecisions()).toEqual([]);
  },
);

test("each file of a folder has its own result, and the failed ones can be tried again", async ({
  app,
  page,
  archive,
}) => {
  const folder = join(archive.folder, "season");
  mkdirSync(join(folder, "pit 1"), { recursive: true });
  cpSync(simulated("scans/s001.xyz"), join(folder, "pit 1/a.xyz"));
  cpSync(simulated("scans/s003.png"), join(folder, "depth.png"));
  writeFileSync(
    join(folder, "cut.ply"),
    readFileSync(simulated("scans/s002.ply")).subarray(0, 9000),
  );
  cpSync(simulated("scans/s005.png"), join(folder, "skin.png"));
  writeFileSync(join(folder, "pot.mtl"), "newmtl clay\nmap_Kd skin.png\n");
  writeFileSync(join(folder, "notes.txt"), "Found in the second week.");
  await app.open("/");
  await app.button("Add the first files").click();
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await app.button("Add 6 files").click();
  await expect(page.getByText("2 failed, 1 added, 3 passed over")).toBeVisible();
  const result = (name: string) => page.getByRole("listitem").filter({ hasText: name });
  await expect(result("cut.ply")).toContainText("export");
  await expect(result("depth.png")).toContainText("give its pixel size");

  await page.getByLabel("Pixel size").fill("0.25");
  await app.button(/^Try again/).click();
  await expect(page.getByText("1 failed, 2 added, 3 passed over")).toBeVisible();
  await app.button("Close").click();
  await expect(page.getByRole("list", { name: "sherds" }).getByRole("link")).toHaveText([
    "depth",
    "pit 1/a",
  ]);
});

test("a tray that is dropped on the page shows which sherd is which", async ({
  app,
  page,
  archive,
}) => {
  const path = join(archive.folder, "tray.xyz");
  writeFileSync(path, trayPoints());
  await app.open("/");
  await expect(app.button("Add the first files")).toBeVisible();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  await app.button("Add tray.xyz").click();
  await page.getByRole("link", { name: "Open sherd tray-1" }).click();
  await expect(page.getByText("an editor can add drawings")).toBeVisible();
  await app.button("Correct").click();
  await expect(page.getByText("change the whole tray: tray-1, tray-2")).toBeVisible();
  await page.keyboard.press("Escape");
  await app.button("Its tray").click();
  await expect(page.getByRole("img", { name: "The sherds where they lay" })).toBeVisible();
  await app.expectAccessible();
  await page.getByRole("link", { name: "tray-2" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("tray-2");
});

test("a glTF file is sent with its buffer", async ({ app, page }) => {
  const points = readFileSync(simulated("scans/s001.xyz"), "utf8").trim().split(/\s+/);
  const buffer = Buffer.from(Float32Array.from(points, (it) => Number(it) / 1000).buffer);
  const gltf = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 0 }] }],
    accessors: [{ bufferView: 0, componentType: 5126, type: "VEC3", count: points.length / 3 }],
    bufferViews: [{ buffer: 0, byteLength: buffer.length }],
    buffers: [{ uri: "my%20data.bin", byteLength: buffer.length }],
  };
  await app.open("/");
  await app.add("Scans", [
    { name: "a.gltf", mimeType: "model/gltf+json", buffer: Buffer.from(JSON.stringify(gltf)) },
    { name: "my data.bin", mimeType: "application/octet-stream", buffer },
  ]);
  await expect(page.getByText("1 added, 1 passed over")).toBeVisible();
  await expect(page.getByRole("link", { name: "Open sherd a" })).toBeVisible();
});

test("an OBJ file is kept with its material and texture", async ({ app, page, archive }) => {
  const points = readFileSync(simulated("scans/s001.xyz"), "utf8").trim().replace(/^/gm, "v ");
  const folder = join(archive.folder, "season");
  mkdirSync(join(folder, "maps"), { recursive: true });
  writeFileSync(join(folder, "a.obj"), `mtllib a.mtl\n${points}\n`);
  writeFileSync(join(folder, "a.mtl"), "newmtl clay\nmap_Kd Maps\\clay.jpg\n");
  writeFileSync(join(folder, "maps/clay.jpg"), "colours");
  await app.open("/");
  await app.button("Add the first files").click();
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await app.button("Add 3 files").click();
  await expect(page.getByText("1 added, 2 passed over")).toBeVisible();
  expect(archive.run("show", "a")).toMatchObject({
    missing_companions: [],
    current: { original: { companions: [{ name: "a.mtl" }, { name: "Maps/clay.jpg" }] } },
  });
});

test("a file named like an id on hold waits for a person", async ({ app, page, archive }) => {
  archive.run("hold", "pit 1/s001");
  await app.open("/");
  await app.add("Scans", simulated("scans/s001.xyz"));
  await expect(page.getByText("1 failed")).toBeVisible();
  await page.getByLabel("Not on hold").check();
  await app.button(/^Try again/).click();
  await expect(page.getByText("1 added")).toBeVisible();
});

test("after an import its columns can be opened, and it can be undone", async ({
  app,
  page,
  archive,
}) => {
  archive.run("add", simulated("scans/s001.xyz"));
  await app.open("/");
  const buffer = Buffer.from(
    "ID,Sherd ID,Site,Ware,Este\n1,s001,9TF2,stamped,298765\n2,s002,9TF2,,",
  );
  await app.add("Catalogue", { name: "c.csv", mimeType: "text/csv", buffer });
  await expect(page.getByText("Rows joined to their objects by “Sherd ID”: 1.")).toBeVisible();
  await expect(page.getByText("Rows that wait for their scans: 1")).toBeVisible();
  const column = (name: string) => page.getByRole("checkbox", { name, exact: true });
  await expect(column("site")).toBeChecked();
  await column("ware").click();
  await expect(column("ware")).toBeChecked();
  await app.expectAccessible();
  expect(archive.run("catalog", "columns").columns).toMatchObject([
    { name: "catalog_id", open: false },
    { name: "site", open: true },
    { name: "ware", open: true },
    { name: "este", open: false },
  ]);
  await app.button("Undo the import of c.csv").click();
  await expect(page.getByText("The import of c.csv was undone.")).toBeVisible();
  expect(archive.run("show", "s001").catalog).toEqual({});
});

test("file names and catalogue text that hold markup or formulas stay text", async ({
  app,
  page,
}) => {
  const sherd = `<img src=x onerror=alert(1)> 5% & #1?"'`;
  const design = "=1+1<b>bold";
  const site = "<script>alert(2)</script><i>Mound";
  const file = (name: string, buffer: Buffer) => ({
    name,
    mimeType: "application/octet-stream",
    buffer,
  });
  const expectNoMarkup = () =>
    expect(page.locator("img[src=x], body script, i, b:text('bold')")).toHaveCount(0);
  await app.open("/");
  await app.add(
    "Drawings",
    file(`${design}.png`, readFileSync(simulated("designs/d02.png"))),
    "0.25",
  );
  await app.button("Close").click();
  await app.add("Scans", [
    file(`${sherd}.ply`, readFileSync(simulated("scans/s002.ply"))),
    file("<i>broken.ply", Buffer.from("<i>words")),
  ]);
  await expect(page.getByRole("dialog")).toContainText("<i>broken.ply");
  await expectNoMarkup();
  await app.button("Close").click();
  await app.add(
    "Catalogue",
    file(
      "c.csv",
      Buffer.from(`id,site,note\n"${sherd.replace('"', '""')}",${site},"@SUM(1)\nmore"`),
    ),
  );
  await app.button("Close").click();

  await app.button("Filter").click();
  await app.button(`${site} 1`).click();
  await page.getByRole("link", { name: sherd }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(sherd);
  await expect(page).toHaveTitle(`${sherd} · Ostraca`);
  await page.reload();
  await app.button("Decide with a relation or a note").click();
  await page.getByLabel("Note", { exact: true }).fill(site);
  await app.button("Confirm this").click();
  await expect(page.getByText(`“${site}”`)).toBeVisible();
  await app.button("Details").click();
  await expect(page.getByRole("cell", { name: site })).toBeVisible();
  await expectNoMarkup();
  await app.button("Close").click();

  await page.getByRole("link", { name: `Design ${design}` }).click();
  await expect(page.getByRole("rowheader", { name: site })).toBeVisible();
  await expectNoMarkup();
  expect(readCsv(await app.export(/CSV/))).toMatchObject([
    { query: `'${design}`, sherd, "catalog.site": site, "catalog.note": "'@SUM(1)\nmore" },
  ]);
});
