import { useLayoutEffect, useState, type JSX, type ReactNode } from "react";
import type { Point } from "../api/types";
import { useGestures, type Drag, type Pixel } from "../parts/gestures";
import { Stage } from "../parts/Stage";
import { contextOf, useCanvas } from "../parts/useCanvas";
import { boxAround, centreOf, cornersOf, distance, pathOf, type Box } from "./geometry";
import { MARK, paintOn, stroke, type Painter } from "./painting";
import { turnedLight, USUAL_LIGHT } from "./relief";

export type FlatTool = "move" | "box" | "lasso" | "line";

interface Props {
  label: string;
  /** What is shown at first. */
  box: Box;
  paint: Painter;
  isLit: boolean;
  isDark?: boolean;
  /** Whether its coordinates are millimetres, rather than a picture's pixels. */
  hasScale?: boolean;
  tool?: FlatTool;
  onMark?: (points: Point[]) => void;
  children?: ReactNode;
}

/** How the user has moved the picture from where it fits. */
interface Moved {
  zoom: number;
  shift: Point;
}

const UNMOVED: Moved = { zoom: 1, shift: [0, 0] };
/** Anything smaller was a slip of the hand. */
const LEAST_MARK_PX = 12;

function drawn(tool: FlatTool, before: Point[], from: Point, at: Point, gap: number): Point[] {
  if (tool === "line") return [from, at];
  if (tool === "box") return cornersOf(boxAround([from, at]));
  const last = before.at(-1);
  return last && distance(last, at) < gap ? before : [...before, at];
}

/** A flat picture to move, light and mark. */
export function FlatStage(props: Props): JSX.Element {
  const {
    label,
    box,
    paint,
    isLit,
    isDark = false,
    hasScale = true,
    tool = "move",
    onMark,
  } = props;
  const [canvas, { width, height }] = useCanvas();
  const [moved, setMoved] = useState(UNMOVED);
  const [light, setLight] = useState(USUAL_LIGHT);
  const [draft, setDraft] = useState<Point[]>([]);
  const fitting = 0.9 * Math.min(width / box.width, height / box.height);
  const pxPerMm = fitting * moved.zoom;
  const [x, y] = centreOf(box);
  const placeOf = ([right, down]: Pixel): Point => [
    x + moved.shift[0] + right / pxPerMm,
    y + moved.shift[1] + down / pxPerMm,
  ];

  const pan = ([right, down]: Pixel): void =>
    setMoved(({ zoom, shift }) => ({
      zoom,
      shift: [shift[0] - right / (fitting * zoom), shift[1] - down / (fitting * zoom)],
    }));
  const zoom = (factor: number, [right, down]: Pixel = [0, 0]): void => {
    pan([-right, -down]);
    setMoved((it) => ({ ...it, zoom: Math.min(40, Math.max(0.2, it.zoom * factor)) }));
    pan([right, down]);
  };
  const turnLight = (): void => setLight(turnedLight);
  const drag = ({ from, at, by, phase }: Drag): void => {
    if (tool === "move") {
      pan(by);
      return;
    }
    const next = (before: Point[]): Point[] =>
      drawn(tool, before, placeOf(from), placeOf(at), 9 / pxPerMm);
    setDraft(phase === "start" || phase === "move" ? next : []);
    if (phase !== "end") return;
    const points = next(draft);
    const size = boxAround(points);
    const extent = (tool === "line" ? Math.max : Math.min)(size.width, size.height);
    if (extent * pxPerMm >= LEAST_MARK_PX && (tool === "line" || points.length > 2))
      onMark?.(points);
  };
  const markMiddle = (): void => {
    const half = Math.min(width, height) / 4;
    const rise = tool === "line" ? 0 : half;
    onMark?.(
      drawn(tool === "line" ? tool : "box", [], placeOf([-half, -rise]), placeOf([half, rise]), 0),
    );
  };
  useGestures(canvas, {
    drag,
    pan,
    zoom,
    nudge: ([right, down]) => pan([-right, -down]),
    hover: (at) => {
      // While marking, the eye needs the picture to stay still.
      if (!at || !isLit || tool !== "move") return;
      const reach = Math.max(Math.min(width, height) / 4, Math.hypot(...at));
      setLight([at[0] / reach, at[1] / reach]);
    },
    keys: { l: turnLight, 0: () => setMoved(UNMOVED), enter: onMark && markMiddle },
  });

  useLayoutEffect(() => {
    if (!canvas.current || !(pxPerMm > 0)) return;
    canvas.current.width = Math.ceil(width * devicePixelRatio);
    canvas.current.height = Math.ceil(height * devicePixelRatio);
    const easel = { context: contextOf(canvas.current), pxPerMm, light };
    paintOn(easel, placeOf([0, 0]), devicePixelRatio, () => {
      paint(easel);
      stroke(easel, pathOf([draft]), MARK, 2.5);
    });
  });

  return (
    <Stage
      label={label}
      canvas={canvas}
      controls={{ zoom, fit: () => setMoved(UNMOVED), turnLight: isLit ? turnLight : undefined }}
      scale={hasScale ? { perPx: 1 / pxPerMm, unit: "mm" } : null}
      isDark={isDark}
      isMarking={tool !== "move"}
    >
      {props.children}
    </Stage>
  );
}
