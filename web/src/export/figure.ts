// A figure for a report: panels in rows, each with a caption and a scale bar.

import { scaleBar, type Scale } from "../components/scale";
import { blankCanvas } from "../components/useCanvas";
import { save } from "./files";

/** A panel's side. A row of four is 180 mm wide at about 400 dpi. */
export const PANEL_PX = 660;
export const MAX_PANELS = 12;
const GAP_PX = 44;
const LINE_PX = 38;

export interface Panel {
  caption: string[];
  image: CanvasImageSource;
  scale: Scale;
}

export interface Figure {
  title: string;
  panels: Panel[];
  legend: string;
}

type Context = CanvasRenderingContext2D;

/** Wraps at spaces and slashes, or inside a word if it is too long, so that no id is truncated. */
function wrapText(context: Context, text: string, widthPx: number): string[] {
  const lines = [""];
  const fits = (line: string): boolean => context.measureText(line.trimEnd()).width <= widthPx;
  for (const word of text.split(/(?<=[ /])/)) {
    for (const piece of fits(word) ? [word] : Array.from(word)) {
      const line = lines.pop() ?? "";
      lines.push(...(fits(line + piece) ? [line + piece] : [line, piece]));
    }
  }
  return lines;
}

/** Returns the y below the text. The first paragraph is bold if there are several. */
function write(context: Context, texts: string[], x: number, y: number, widthPx: number): number {
  texts.forEach((text, index) => {
    context.font = `${index === 0 && texts.length > 1 ? "bold " : ""}28px sans-serif`;
    for (const line of text ? wrapText(context, text, widthPx) : [])
      context.fillText(line, x, (y += LINE_PX));
  });
  return y;
}

function drawPanel(context: Context, panel: Panel, x: number, y: number): number {
  context.drawImage(panel.image, x, y, PANEL_PX, PANEL_PX);
  const bar = scaleBar(panel.scale, PANEL_PX / 2.5);
  context.fillRect(x, y + PANEL_PX + 24, bar.px, 8);
  const below = write(context, [bar.label], x + bar.px + 14, y + PANEL_PX, PANEL_PX);
  return write(context, panel.caption, x, below + 6, PANEL_PX);
}

/** Returns the figure's height. */
function draw(context: Context, { title, panels, legend }: Figure, columns: number): number {
  const widthPx = context.canvas.width - 2 * GAP_PX;
  context.fillStyle = "white";
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.fillStyle = "black";
  let y = write(context, [title, ""], GAP_PX, GAP_PX / 2, widthPx);
  for (let first = 0; first < panels.length; first += columns) {
    const top = y + GAP_PX;
    const row = panels.slice(first, first + columns);
    y = Math.max(
      ...row.map((it, i) => drawPanel(context, it, GAP_PX + i * (PANEL_PX + GAP_PX), top)),
    );
  }
  return write(context, [legend], GAP_PX, y + GAP_PX / 2, widthPx) + GAP_PX;
}

export async function saveFigure(figure: Figure, name: string): Promise<void> {
  const columns = Math.min(4, figure.panels.length);
  const width = GAP_PX + columns * (PANEL_PX + GAP_PX);
  const context = blankCanvas(width, draw(blankCanvas(width, 1), figure, columns));
  draw(context, figure, columns);
  const png = await new Promise<Blob | null>((resolve) => context.canvas.toBlob(resolve));
  if (!png) throw new Error("the figure is too large for this browser; export one match instead");
  save(png, `${name}.png`);
}
