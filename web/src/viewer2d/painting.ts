// Painters work in millimetres, so that the same ones serve the viewports and the lists.

import type { Point, WarpedOverlay } from "../api/types";
import { blankCanvas } from "../components/useCanvas";
import { boundingBox, boxCorners, toPath, type Box } from "./geometry";
import type { PatternImage } from "./PatternImage";
import type { Light } from "./shading";

export interface PaintContext {
  context: CanvasRenderingContext2D;
  pxPerMm: number;
  light: Light;
}

export type Painter = (ctx: PaintContext) => void;

// The keys are the legend's labels. Blue and orange are distinct to colour-blind users too.
export const COLOURS = { agrees: "#005eb8", disagrees: "#e66e00", unknown: "#86705a" };
export const MARK_COLOUR = "#00a3c4";

/** Clears the canvas, and paints with `centre` in its middle. */
export function paintOn(
  ctx: PaintContext,
  centre: Point,
  pixelRatio: number,
  paint: Painter,
): void {
  const { context, pxPerMm } = ctx;
  const { width, height } = context.canvas;
  context.clearRect(0, 0, width, height);
  context.save();
  context.translate(width / 2, height / 2);
  context.scale(pxPerMm * pixelRatio, pxPerMm * pixelRatio);
  context.translate(-centre[0], -centre[1]);
  context.lineJoin = context.lineCap = "round";
  paint(ctx);
  context.restore();
}

function fill({ context }: PaintContext, path: Path2D, colour: string): void {
  context.fillStyle = colour;
  context.fill(path, "evenodd");
}

export function stroke(ctx: PaintContext, path: Path2D, colour: string, px: number): void {
  const { context, pxPerMm } = ctx;
  context.strokeStyle = colour;
  context.lineWidth = px / pxPerMm;
  context.stroke(path);
}

function paintRidges(ctx: PaintContext, image: PatternImage, tone: "dark" | "pale"): void {
  fill(ctx, image.outline, "#efeae2");
  fill(ctx, image.ridges, tone === "dark" ? "#463c34" : "#b5afa7");
}

/** Paints a shaded sherd, or a drawing. */
export function paintPattern(ctx: PaintContext, image: PatternImage, hasCurves = false): void {
  const { context, light } = ctx;
  const { shader, box } = image;
  if (!shader) {
    paintRidges(ctx, image, "dark");
    return;
  }
  context.save();
  context.clip(image.outline, "evenodd");
  context.drawImage(shader.render(light), box.x, box.y, box.width, box.height);
  context.restore();
  if (!hasCurves) return;
  fill(ctx, image.ridges, "#ffffff50");
  stroke(ctx, image.ridges, COLOURS.agrees, 1.3);
}

/** The light in the rotated sherd's frame, so that its direction on screen stays the same. */
function lightOnSherd([x, y]: Light, { grid }: WarpedOverlay): Light {
  const [ax, ay] = grid[0]?.[0] ?? [0, 0];
  const along = ([bx, by]: Point = [1, 0]): number =>
    (x * (bx - ax) + y * (by - ay)) / Math.hypot(bx - ax, by - ay);
  return [along(grid[0]?.[1]), along(grid[1]?.[0])];
}

/** Paints the shaded sherd under the match's deformation: one affine tile per grid cell. */
function paintWarped(
  ctx: PaintContext,
  sherd: PatternImage,
  overlay: WarpedOverlay,
  opacity: number,
): void {
  const { context } = ctx;
  const shaded = sherd.shader?.render(lightOnSherd(ctx.light, overlay));
  if (!shaded || opacity === 0) return;
  // The tiles overlap, so they are composited before the opacity is applied.
  const layer = blankCanvas(context.canvas.width, context.canvas.height);
  const step = overlay.grid_step_mm / sherd.pattern.mm_per_px;
  overlay.grid.forEach((nodes, row) => {
    nodes.forEach(([x, y], column) => {
      const [right, down] = [nodes[column + 1], overlay.grid[row + 1]?.[column]];
      if (!right || !down) return;
      layer.setTransform(context.getTransform());
      layer.transform(right[0] - x, right[1] - y, down[0] - x, down[1] - y, x, y);
      layer.scale(1 / step, 1 / step);
      const side = step + 4;
      layer.drawImage(shaded, column * step - 2, row * step - 2, side, side, -2, -2, side, side);
    });
  });
  context.save();
  context.clip(toPath(overlay.outline), "evenodd");
  context.resetTransform();
  context.globalAlpha = opacity;
  context.drawImage(layer.canvas, 0, 0);
  context.restore();
}

export interface OverlayOptions {
  fixed: PatternImage;
  overlay: WarpedOverlay;
  /** If absent, the sherd is not shaded, only outlined. */
  sherd?: PatternImage;
  opacity: number;
  hasAgreement: boolean;
}

export function overlayBounds(fixed: PatternImage, { outline }: WarpedOverlay): Box {
  return boundingBox([...boxCorners(fixed.box), ...outline.flat()]);
}

export function paintOverlay(ctx: PaintContext, options: OverlayOptions): void {
  const { fixed, overlay, sherd, opacity, hasAgreement } = options;
  if (fixed.shader && sherd) paintPattern(ctx, fixed);
  else paintRidges(ctx, fixed, hasAgreement ? "pale" : "dark");
  if (sherd) paintWarped(ctx, sherd, overlay, opacity);
  const px = Math.min(3.5, Math.max(1, 0.55 * ctx.pxPerMm));
  stroke(ctx, toPath(overlay.outline), "#26211d", px / 2);
  if (!hasAgreement) return;
  for (const name of ["unknown", "disagrees", "agrees"] as const)
    stroke(ctx, toPath(overlay[name]), COLOURS[name], px);
}

/** Dims everything outside the query region. */
export function paintRegion(ctx: PaintContext, image: PatternImage, region: Point[]): void {
  if (region.length === 0) return;
  const path = toPath([region]);
  const outside = new Path2D(path);
  outside.rect(-1e4, -1e4, 2e4, 2e4);
  ctx.context.save();
  ctx.context.clip(image.outline, "evenodd");
  fill(ctx, outside, image.shader ? "#26211da0" : "#ffffffb8");
  ctx.context.restore();
  stroke(ctx, path, MARK_COLOUR, 2.5);
}

type Placed = { overlay: WarpedOverlay };

/** Outlines where sherds lie on a drawing. */
export function paintMatches(ctx: PaintContext, matches: Placed[], selected?: Placed): void {
  for (const { overlay } of matches) {
    const outline = toPath(overlay.outline);
    fill(ctx, outline, `${COLOURS.agrees}18`);
    stroke(ctx, outline, COLOURS.agrees, 1);
  }
  if (!selected) return;
  const outline = toPath(selected.overlay.outline);
  fill(ctx, outline, "#d6835238");
  stroke(ctx, outline, "white", 5);
  stroke(ctx, outline, "#b4552d", 3);
}
