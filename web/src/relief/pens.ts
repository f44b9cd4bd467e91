// The two ways to mark a region.

import { useRef, useState } from "react";
import { Vector3 } from "three";
import type { Marking } from "../solid/model";
import type { Pen, Touch } from "../solid/SolidStage";
import { rounded } from "../solid/view";

/** Anything smaller was a slip of the hand. */
const LEAST_RADIUS_PX = 6;
/** So that the address stays short enough to paste. */
export const MOST_DABS = 400;

export interface Drafting {
  /** What has been drawn, and not yet searched with. */
  draft: Marking | undefined;
  setDraft: (draft: Marking | undefined) => void;
  circle: Pen;
  brush: (radius: number) => Pen;
}

function circleAt(centre: Vector3, radius: number): Marking {
  return { at: [rounded(centre, radius)], radius: Number(radius.toPrecision(3)) };
}

function dabbed(before: Marking | undefined, points: Vector3[], radius: number): Marking {
  const at = [...(before?.at ?? [])];
  for (const point of points) {
    const isCovered = at.some((it) => point.distanceTo(new Vector3(...it)) < 0.45 * radius);
    if (!isCovered && at.length < MOST_DABS) at.push(rounded(point, radius));
  }
  return { at, radius };
}

/** A circle is whole as soon as it is let go; a brush's strokes add up. */
export function useDrafting(onCircle: (marking: Marking) => void): Drafting {
  const [draft, setDraft] = useState<Marking>();
  const centre = useRef<Vector3>(undefined);
  const circle: Pen = {
    drag: ({ from, at, phase }, { pick, perPx }) => {
      if (phase === "start") centre.current = pick(from);
      const radiusPx = Math.hypot(at[0] - from[0], at[1] - from[1]);
      const marking =
        centre.current && radiusPx >= LEAST_RADIUS_PX
          ? circleAt(centre.current, radiusPx * perPx)
          : undefined;
      setDraft(phase === "move" ? marking : undefined);
      if (phase === "end" && marking) onCircle(marking);
    },
    press: ({ pick, perPx }) => {
      const middle = pick([0, 0]);
      if (middle) onCircle(circleAt(middle, 100 * perPx));
    },
  };
  const brush = (radius: number): Pen => {
    const dab = (points: (Vector3 | undefined)[]): void =>
      setDraft((before) =>
        dabbed(
          before,
          points.filter((it) => it !== undefined),
          radius,
        ),
      );
    return {
      radius,
      press: ({ pick }) => dab([pick([0, 0])]),
      drag: ({ at, by, phase }, { pick, perPx }: Touch) => {
        if (phase === "cancel" || phase === "end") return;
        // A quick hand skips many pixels between two events.
        const count = Math.min(20, 1 + Math.floor((2 * Math.hypot(...by) * perPx) / radius));
        dab(
          Array.from({ length: count }, (_, i) =>
            pick([at[0] - (by[0] * i) / count, at[1] - (by[1] * i) / count]),
          ),
        );
      },
    };
  };
  return { draft, setDraft, circle, brush };
}
