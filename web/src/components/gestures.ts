// Maps mouse, touch and keyboard input to viewport actions.

import { useGesture } from "@use-gesture/react";
import type { RefObject } from "react";

/** Pixels right and down from the centre of the viewport. */
export type Pixel = [number, number];

export interface Drag {
  from: Pixel;
  at: Pixel;
  by: Pixel;
  phase: "start" | "move" | "end" | "cancel";
}

export interface Gestures {
  drag: (drag: Drag) => void;
  pan: (by: Pixel) => void;
  zoom: (factor: number, at: Pixel) => void;
  hover: (at: Pixel | null) => void;
  /** The arrow keys, without Shift. */
  nudge: (by: Pixel) => void;
  /** By the key's name, in lower case. */
  keys: Record<string, (() => void) | undefined>;
}

const ARROWS: Record<string, Pixel> = {
  arrowleft: [-40, 0],
  arrowright: [40, 0],
  arrowup: [0, -40],
  arrowdown: [0, 40],
};

function findKeyAction(event: KeyboardEvent, on: Gestures): (() => void) | undefined {
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  const key = event.key.toLowerCase();
  const arrow = ARROWS[key];
  if (arrow) return () => (event.shiftKey ? on.pan : on.nudge)(arrow);
  if (["+", "=", "-"].includes(key)) return () => on.zoom(key === "-" ? 0.8 : 1.25, [0, 0]);
  return on.keys[key];
}

export function useGestures(target: RefObject<HTMLElement | null>, on: Gestures): void {
  const local = ([x, y]: Pixel): Pixel => {
    const box = target.current?.getBoundingClientRect() ?? new DOMRect();
    return [x - box.x - box.width / 2, y - box.y - box.height / 2];
  };
  useGesture(
    {
      onDrag: ({ first, last, initial, xy, delta, buttons, shiftKey, ...state }) => {
        const { pinching, cancel, canceled } = state;
        // Whether a drag pans is decided when it starts.
        const pans = (state.memo as boolean | undefined) ?? (buttons > 1 || shiftKey);
        if (pinching && !canceled) cancel();
        const phase = pinching || canceled ? "cancel" : first ? "start" : last ? "end" : "move";
        if (pans) on.pan(delta);
        else on.drag({ from: local(initial), at: local(xy), by: delta, phase });
        return pans;
      },
      onPinch: ({ origin, movement: [scale], memo }) => {
        const [before, from] = (memo as [number, Pixel] | undefined) ?? [1, origin];
        on.pan([origin[0] - from[0], origin[1] - from[1]]);
        on.zoom(scale / before, local(origin));
        return [scale, origin];
      },
      onWheel: ({ event, delta: [, down], last }) => {
        // With Ctrl it is a touchpad's pinch.
        if (last || event.ctrlKey) return;
        event.preventDefault();
        on.zoom(Math.exp(-down / 500), local([event.clientX, event.clientY]));
      },
      onPointerMove: ({ event }) => on.hover(local([event.clientX, event.clientY])),
      onPointerLeave: () => on.hover(null),
      onContextMenu: ({ event }) => event.preventDefault(),
      onKeyDown: ({ event }) => {
        const action = findKeyAction(event, on);
        if (action) event.preventDefault();
        action?.();
      },
    },
    {
      target,
      eventOptions: { passive: false },
      drag: { pointer: { buttons: [1, 2, 4], keys: false } },
    },
  );
}
