// Files that need a word from the user: rubbings, a side in doubt, columns, and vector drawings.

import { readFileSync } from "node:fs";
import { simulated } from "./archive";
import { expect, test, type WorkbenchPage } from "./workbench";

const asFile = (name: string, buffer: Buffer) => ({ name, mimeType: "text/plain", buffer });

/** The true ridges of s002 in grainy graphite, as a JPEG file of 0.25 mm a pixel. */
async function rubbing({ page }: WorkbenchPage) {
  const ridges = readFileSync(simulated("truth/s002.png")).toString("base64");
  const url = await page.evaluate(async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const [width, height] = [image.width + 80, image.height + 80];
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.drawImage(image, 40, 40);
    const pixels = context.getImageData(0, 0, width, height);
    for (let i = 0; i < pixels.data.length; i += 4) {
      const grain = Math.abs(Math.sin(i * i));
      const tone = 240 - 8 * grain - (pixels.data[i] ?? 0) * (0.3 + 0.4 * grain);
      pixels.data.set([tone, tone, 0.9 * tone, 255], i);
    }
    context.putImageData(pixels, 0, 0);
    return canvas.toDataURL("image/jpeg");
  }, ridges);
  return asFile("rubbed.jpg", Buffer.from(url.split(",")[1] ?? "", "base64"));
}

/** A flat sheet of ridges with no broken edge, so that nothing says which side is out. */
function flatPoints(prefix: (row: number, column: number) => string = () => "") {
  const lines = [];
  for (let row = 0; row < 110; ++row) {
    for (let column = 0; column < 110; ++column) {
      const [x, y] = [0.4 * column - 22, 0.4 * row - 22];
      const height = 0.3 * Math.sin(1.3 * x + 3 * Math.sin(y / 5));
      if (Math.hypot(x, y) < 22)
        lines.push(prefix(row, column) + [x, y, height].map((it) => it.toFixed(3)).join(" "));
    }
  }
  return Buffer.from(lines.join("\n") + "\n");
}

test("a rubbing is refused as a scan, and identified once it is called one", async ({
  app,
  page,
}) => {
  app.tolerated = /status of 4/;
  await app.open("/");
  await app.add("Scans", await rubbing(app), "0.25");
  await expect(page.getByText("if it is a rubbing, treat it as one")).toBeVisible();
  await page.getByLabel("Treat as").selectOption("rubbing");
  await app.button(/^Try again/).click();
  await page.getByRole("link", { name: "Open sherd rubbed" }).click();
  await expect(page.getByText("Sherd, from a rubbing")).toBeVisible();
  await expect(app.hits.first()).toHaveText(/^1\. Design d02/);
});

test("a side in doubt is said so until somebody settles it", async ({ app, page, archive }) => {
  app.tolerated = /status of 4/;
  await app.open("/");
  await app.add(
    "Scans",
    asFile(
      "flat.xyz",
      flatPoints((row, column) => `${row} ${column} `),
    ),
  );
  await expect(page.getByText("they may be columns 3,4,5")).toBeVisible();
  await page.getByText("More options", { exact: true }).click();
  await page.getByLabel("Columns of x, y and z").fill("3,4,5");
  await app.expectAccessible();
  await app.button(/^Try again/).click();
  await page.getByRole("link", { name: "Open sherd flat" }).click();
  await expect(page.getByText("which side is decorated is in doubt")).toBeVisible();
  const { side } = archive.run("show", "flat");
  await app.button("Keep this side").click();
  await expect(page.getByText("is in doubt")).toHaveCount(0);
  expect(archive.run("show", "flat")).toMatchObject({ side, side_in_doubt: false });
});

test("an SVG drawing is searched with at its own scale, without measuring", async ({
  app,
  page,
}) => {
  const png = readFileSync(simulated("designs/d02.png"));
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width / 4}mm" height="${height / 4}mm" viewBox="0 0 ${width} ${height}">
    <image width="${width}" height="${height}" href="data:image/png;base64,${png.toString("base64")}"/></svg>`;
  await app.open("/drawing");
  await page
    .getByLabel("Drawing", { exact: true })
    .setInputFiles(asFile("traced.svg", Buffer.from(svg)));
  await expect(app.hits.first()).toHaveText(/^1\. s00[25]/);
});
