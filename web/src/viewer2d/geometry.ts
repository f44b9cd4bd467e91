// Pattern coordinates are in millimetres, with x right and y down.

import type { Point } from "../api/types";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function boundingBox(points: Point[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, right] = [Math.min(left, x), Math.max(right, x)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  }
  return points.length > 0
    ? { x: left, y: top, width: right - left, height: bottom - top }
    : { x: 0, y: 0, width: 1, height: 1 };
}

export function boxCorners({ x, y, width, height }: Box): Point[] {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}

export function boxCentre({ x, y, width, height }: Box): Point {
  return [x + width / 2, y + height / 2];
}

export function scaleBox(box: Box, factor: number): Box {
  const [x, y] = boxCentre(box);
  const [width, height] = [box.width * factor, box.height * factor];
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function distance([ax, ay]: Point, [bx, by]: Point): number {
  return Math.hypot(ax - bx, ay - by);
}

export function toPath(rings: Point[][]): Path2D {
  const path = new Path2D();
  for (const ring of rings) {
    ring.forEach(([x, y], index) => (index === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
    path.closePath();
  }
  return path;
}
