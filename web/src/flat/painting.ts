// Painters work in millimetres, so that the same ones serve the screen, the lists and the figures.

import type { Laid, Point } from "../api/types";
import { blankCanvas } from "../parts/useCanvas";
import type { Flat } from "./flat";
import { centreOf, pathOf, type Box } from "./geometry";
import { USUAL_LIGHT, type Light } from "./relief";

export interface Easel {
  context: CanvasRenderingContext2D;
  pxPerMm: number;
  light: Light;
}

export type Painter = (easel: Easel) => void;

// Blue and orange stay apart for colour-blind eyes too.
export const COLOURS = { agrees: "#005eb8", disagrees: "#e66e00", unknown: "#86705a" };
export const MARK = "#00a3c4";

/** Clears the canvas, and paints with `centre` in its middle. */
export function paintOn(easel: Easel, centre: Point, dotsPerPx: number, paint: Painter): void {
  const { context, pxPerMm } = easel;
  const { width, height } = context.canvas;
  context.clearRect(0, 0, width, height);
  context.save();
  context.translate(width / 2, height / 2);
  context.scale(pxPerMm * dotsPerPx, pxPerMm * dotsPerPx);
  context.translate(-centre[0], -centre[1]);
  context.lineJoin = context.lineCap = "round";
  paint(easel);
  context.restore();
}

/** A square picture with the box in its middle. */
export function picture(
  paint: Painter,
  box: Box,
  sidePx: number,
  pxPerMm: number,
): HTMLCanvasElement {
  const context = blankCanvas(sidePx, sidePx);
  paintOn({ context, pxPerMm, light: USUAL_LIGHT }, centreOf(box), 1, paint);
  return context.canvas;
}

export function fill({ context }: Easel, path: Path2D, colour: string): void {
  context.fillStyle = colour;
  context.fill(path, "evenodd");
}

export function stroke(
  { context, pxPerMm }: Easel,
  path: Path2D,
  colour: string,
  px: number,
): void {
  context.strokeStyle = colour;
  context.lineWidth = px / pxPerMm;
  context.stroke(path);
}

function paintRidges(easel: Easel, flat: Flat, tone: "dark" | "pale"): void {
  fill(easel, flat.outline, "#efeae2");
  fill(easel, flat.ridges, tone === "dark" ? "#463c34" : "#b5afa7");
}

/** A sherd under the light, or a drawing. */
export function paintFlat(easel: Easel, flat: Flat, hasCurves = false): void {
  const { context, light } = easel;
  const { relief, box } = flat;
  if (!relief) {
    paintRidges(easel, flat, "dark");
    return;
  }
  context.save();
  context.clip(flat.outline, "evenodd");
  context.drawImage(relief.lit(light), box.x, box.y, box.width, box.height);
  context.restore();
  if (!hasCurves) return;
  fill(easel, flat.ridges, "#ffffff50");
  stroke(easel, flat.ridges, COLOURS.agrees, 1.3);
}

/** The light as the sherd sees it once it has been turned, so that on the page it stays put. */
function lightOnSherd([x, y]: Light, { grid }: Laid): Light {
  const [ax, ay] = grid[0]?.[0] ?? [0, 0];
  const along = ([bx, by]: Point = [1, 0]): number =>
    (x * (bx - ax) + y * (by - ay)) / Math.hypot(bx - ax, by - ay);
  return [along(grid[0]?.[1]), along(grid[1]?.[0])];
}

/** The sherd's relief, bent as the fit bent it: one sheared square for each cell of the grid. */
function paintBent(easel: Easel, sherd: Flat, laid: Laid, opacity: number): void {
  const { context } = easel;
  const lit = sherd.relief?.lit(lightOnSherd(easel.light, laid));
  if (!lit || opacity === 0) return;
  // The squares overlap, so they are put together before they are faded.
  const layer = blankCanvas(context.canvas.width, context.canvas.height);
  const step = laid.grid_step_mm / sherd.pattern.mm_per_px;
  laid.grid.forEach((nodes, row) => {
    nodes.forEach(([x, y], column) => {
      const [right, down] = [nodes[column + 1], laid.grid[row + 1]?.[column]];
      if (!right || !down) return;
      layer.setTransform(context.getTransform());
      layer.transform(right[0] - x, right[1] - y, down[0] - x, down[1] - y, x, y);
      layer.scale(1 / step, 1 / step);
      const side = step + 4;
      layer.drawImage(lit, column * step - 2, row * step - 2, side, side, -2, -2, side, side);
    });
  });
  context.save();
  context.clip(pathOf(laid.outline), "evenodd");
  context.resetTransform();
  context.globalAlpha = opacity;
  context.drawImage(layer.canvas, 0, 0);
  context.restore();
}

export interface Overlay {
  under: Flat;
  laid: Laid;
  /** Without it there is only its outline. */
  sherd?: Flat;
  opacity: number;
  hasAgreement: boolean;
}

export function paintOverlay(easel: Easel, overlay: Overlay): void {
  const { under, laid, sherd, opacity, hasAgreement } = overlay;
  if (under.relief && sherd) paintFlat(easel, under);
  else paintRidges(easel, under, hasAgreement ? "pale" : "dark");
  if (sherd) paintBent(easel, sherd, laid, opacity);
  const px = Math.min(3.5, Math.max(1, 0.55 * easel.pxPerMm));
  stroke(easel, pathOf(laid.outline), "#26211d", px / 2);
  if (!hasAgreement) return;
  for (const name of ["unknown", "disagrees", "agrees"] as const)
    stroke(easel, pathOf(laid[name]), COLOURS[name], px);
}

/** Veils all but the part that is searched with. */
export function paintPart(easel: Easel, flat: Flat, part: Point[]): void {
  if (part.length === 0) return;
  const path = pathOf([part]);
  const outside = new Path2D(path);
  outside.rect(-1e4, -1e4, 2e4, 2e4);
  easel.context.save();
  easel.context.clip(flat.outline, "evenodd");
  fill(easel, outside, flat.relief ? "#26211da0" : "#ffffffb8");
  easel.context.restore();
  stroke(easel, path, MARK, 2.5);
}
