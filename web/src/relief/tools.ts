// The circle and brush tools, which select a region on a mesh.

import { useRef, useState } from "react";
import { Vector3 } from "three";
import type { QueryRegion } from "../viewer3d/model";
import { roundPoint } from "../viewer3d/view";
import type { Picker, Tool } from "../viewer3d/Viewport3d";

/** Smaller drags are ignored as accidental. */
const MIN_RADIUS_PX = 6;
/** Keeps the URL short enough to paste. */
export const MAX_BRUSH_SAMPLES = 400;

export interface RegionTools {
  /** What has been drawn, and not yet searched with. */
  draft: QueryRegion | undefined;
  setDraft: (draft: QueryRegion | undefined) => void;
  circle: Tool;
  brush: (radius: number) => Tool;
}

function circleRegion(centre: Vector3, radius: number): QueryRegion {
  return { at: [roundPoint(centre, radius)], radius: Number(radius.toPrecision(3)) };
}

function addBrushSamples(
  before: QueryRegion | undefined,
  points: (Vector3 | undefined)[],
  radius: number,
): QueryRegion {
  const at = [...(before?.at ?? [])];
  for (const point of points.filter((it) => it !== undefined)) {
    const isCovered = at.some((it) => point.distanceTo(new Vector3(...it)) < 0.45 * radius);
    if (!isCovered && at.length < MAX_BRUSH_SAMPLES) at.push(roundPoint(point, radius));
  }
  return { at, radius };
}

/** A circle is complete on release; brush strokes accumulate in the draft. */
export function useRegionTools(onCircle: (selection: QueryRegion) => void): RegionTools {
  const [draft, setDraft] = useState<QueryRegion>();
  const centre = useRef<Vector3>(undefined);
  const circle: Tool = {
    drag: ({ from, at, phase }, { pick, perPx }) => {
      if (phase === "start") centre.current = pick(from);
      const radiusPx = Math.hypot(at[0] - from[0], at[1] - from[1]);
      const selection =
        centre.current && radiusPx >= MIN_RADIUS_PX
          ? circleRegion(centre.current, radiusPx * perPx)
          : undefined;
      setDraft(phase === "move" ? selection : undefined);
      if (phase === "end" && selection) onCircle(selection);
    },
    press: ({ pick, perPx }) => {
      const middle = pick([0, 0]);
      if (middle) onCircle(circleRegion(middle, 100 * perPx));
    },
  };
  const brush = (radius: number): Tool => {
    const addSamples = (points: (Vector3 | undefined)[]): void =>
      setDraft((before) => addBrushSamples(before, points, radius));
    return {
      radius,
      press: ({ pick }) => addSamples([pick([0, 0])]),
      drag: ({ at, by, phase }, { pick, perPx }: Picker) => {
        if (phase === "cancel" || phase === "end") return;
        // Interpolate, since a fast drag skips many pixels between events.
        const count = Math.min(20, 1 + Math.floor((2 * Math.hypot(...by) * perPx) / radius));
        addSamples(
          Array.from({ length: count }, (_, i) =>
            pick([at[0] - (by[0] * i) / count, at[1] - (by[1] * i) / count]),
          ),
        );
      },
    };
  };
  return { draft, setDraft, circle, brush };
}
