// Every test gets a daemon of its own, and fails on a console error or a request to anywhere else.

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Archive } from "./archive";

export { expect };

type Pixel = [number, number];

export class WorkbenchPage {
  /** Console errors that a test brings about on purpose, such as a refused request's. */
  tolerated?: RegExp;
  readonly hits: Locator;

  constructor(
    readonly page: Page,
    readonly archive: Archive,
  ) {
    this.hits = page.getByRole("list", { name: "Hits" }).getByRole("button");
  }

  async open(route: string) {
    await this.page.goto(`${this.archive.address}/#${route}`);
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  viewport(name: string) {
    return this.page.getByRole("application", { name });
  }

  /** Clicks an option of a segmented control, such as a tool. */
  async choose(name: string) {
    await this.page.getByRole("radiogroup").locator("label", { hasText: name }).click();
  }

  /** The path is in pixels from the centre of the viewport. */
  async drag(viewport: Locator, ...path: Pixel[]) {
    const box = await viewport.boundingBox();
    if (!box) throw new Error("the viewport is not shown");
    for (const [index, [x, y]] of path.entries()) {
      await this.page.mouse.move(box.x + box.width / 2 + x, box.y + box.height / 2 + y, {
        steps: 2,
      });
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  async add(what: string, files: Parameters<Locator["setInputFiles"]>[0], mmPerPx?: string) {
    await this.button("Add").click();
    await this.choose(what);
    await this.page.getByLabel("Choose files").setInputFiles(files);
    if (mmPerPx) await this.page.getByLabel("Pixel size").fill(mmPerPx);
    await this.page.getByRole("dialog").getByRole("button", { name: /^Add / }).click();
    await expect(this.page.getByRole("list", { name: "What became of each file" })).toBeVisible();
    await expect(this.button("Cancel")).toBeHidden();
  }

  /** Returns the path of what was saved. */
  async export(what: RegExp) {
    await this.button("Export").click();
    const path = await this.download(this.page.getByRole("menuitem", { name: what }));
    // Until it has closed, the menu takes the keys.
    await expect(this.page.getByRole("menu")).toBeHidden();
    return path;
  }

  /** Clicks what saves a file, and returns its path. */
  async download(control: Locator) {
    if (this.page.context().browser()?.browserType().name() === "chromium") {
      const saved = this.page.waitForEvent("download");
      await control.click();
      return (await saved).path();
    }
    // Playwright does not hear of a stock Firefox's downloads, so this takes what the page hands it.
    const handed = await this.page.evaluateHandle(() => {
      const create = URL.createObjectURL.bind(URL);
      const file = new Promise<Blob>((resolve) => {
        URL.createObjectURL = (it) => {
          resolve(it as Blob);
          return create(it);
        };
      });
      return { file };
    });
    await control.click();
    const bytes = await handed.evaluate(async ({ file }) =>
      [...new Uint8Array(await (await file).arrayBuffer())].join(),
    );
    const path = join(mkdtempSync(join(this.archive.folder, "saved-")), "file");
    writeFileSync(path, Uint8Array.from(bytes.split(","), Number));
    return path;
  }

  /** Likewise, for a figure. */
  async exportFigure(what: RegExp, format = "PNG") {
    await this.button("Export").click();
    await this.page.getByRole("menuitem", { name: what }).click();
    await this.page.getByLabel("Format").selectOption(format);
    if (format === "PNG") await this.page.getByLabel("Resolution").fill("300");
    return this.download(this.button("Save the figure"));
  }

  /** As a person does it: the second click comes once the page has answered the first. */
  async doubleClick(button: Locator, afterFirst: () => Promise<void>) {
    await button.hover();
    for (const clickCount of [1, 2]) {
      await this.page.mouse.down({ clickCount });
      await this.page.mouse.up({ clickCount });
      if (clickCount === 1) await afterFirst();
    }
  }

  /** How many pixels of a PNG picture are near to a colour. */
  async count(png: Buffer | string, colour: number[]) {
    const base64 = (typeof png === "string" ? readFileSync(png) : png).toString("base64");
    return this.page.evaluate(
      async ({ base64, colour }) => {
        const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
        await image.decode();
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context?.drawImage(image, 0, 0);
        const data = context?.getImageData(0, 0, image.width, image.height).data ?? [];
        let count = 0;
        for (let i = 0; i < data.length; i += 4)
          if (colour.every((it, channel) => Math.abs((data[i + channel] ?? 0) - it) < 24)) ++count;
        return count;
      },
      { base64, colour },
    );
  }

  async expectAccessible() {
    // Contrast is checked once transitions have finished.
    await this.page.waitForFunction(() =>
      document.getAnimations().every((it) => !(it instanceof CSSTransition)),
    );
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    const serious = violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    );
    expect(
      serious.flatMap(({ id, nodes }) =>
        nodes.map((it) => `${id}: ${it.html} ${it.failureSummary ?? ""}`),
      ),
    ).toEqual([]);
  }
}

export const test = base.extend<{ isPopulated: boolean; archive: Archive; app: WorkbenchPage }>({
  isPopulated: [true, { option: true }],
  archive: async ({ isPopulated }, provide) => {
    const archive = new Archive(isPopulated);
    await archive.start();
    await provide(archive);
    await archive.discard();
  },
  app: async ({ page, archive }, provide) => {
    const app = new WorkbenchPage(page, archive);
    const faults: string[] = [];
    page.on("console", (message) => {
      if (message.type() === "error" && !app.tolerated?.test(message.text()))
        faults.push(message.text());
    });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => {
      faults.push(`a dialogue: ${dialog.message()}`);
      void dialog.dismiss();
    });
    page.on("request", (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(`${archive.address}/`))
        faults.push(`a request to ${request.url()}`);
    });
    await provide(app);
    await page.close();
    expect(faults).toEqual([]);
  },
});
