import {
  useLayoutEffect,
  useState,
  type Dispatch,
  type JSX,
  type ReactNode,
  type SetStateAction,
} from "react";
import type { Point } from "../api/types";
import { useGestures, type Drag, type Pixel } from "../components/gestures";
import { getContext2d, useCanvas } from "../components/useCanvas";
import { Viewport } from "../components/Viewport";
import { boundingBox, boxCentre, boxCorners, distance, toPath, type Box } from "./geometry";
import { MARK_COLOUR, paintOn, stroke, type Painter } from "./painting";
import { DEFAULT_LIGHT, nextLight } from "./shading";

export type Tool2d = "move" | "box" | "lasso" | "line";

interface Props {
  label: string;
  /** The area shown initially. */
  box: Box;
  paint: Painter;
  isLit: boolean;
  isDark?: boolean;
  /** Whether coordinates are millimetres, rather than image pixels. */
  hasScale?: boolean;
  tool?: Tool2d;
  onMark?: (points: Point[]) => void;
  /** A state that several viewports share, so that they move together. */
  linked?: [PanZoom, Dispatch<SetStateAction<PanZoom>>];
  children?: ReactNode;
}

/** The user's zoom and pan, relative to the view that fits `box`. */
export interface PanZoom {
  zoom: number;
  offset: Point;
}

export const FITTED: PanZoom = { zoom: 1, offset: [0, 0] };
/** Smaller drags are ignored as accidental. */
const MIN_MARK_PX = 12;

function extendShape(tool: Tool2d, before: Point[], from: Point, at: Point, gap: number): Point[] {
  if (tool === "line") return [from, at];
  if (tool === "box") return boxCorners(boundingBox([from, at]));
  const last = before.at(-1);
  return last && distance(last, at) < gap ? before : [...before, at];
}

/** A 2D viewport with pan, zoom, relighting and region selection. */
export function Viewport2d(props: Props): JSX.Element {
  const { label, box, paint, isLit, isDark = false, tool = "move", onMark } = props;
  const [canvas, { width, height }] = useCanvas();
  const own = useState(FITTED);
  const [panZoom, setPanZoom] = props.linked ?? own;
  const [light, setLight] = useState(DEFAULT_LIGHT);
  const [draft, setDraft] = useState<Point[]>([]);
  const fitScale = 0.9 * Math.min(width / box.width, height / box.height);
  const pxPerMm = fitScale * panZoom.zoom;
  const [x, y] = boxCentre(box);
  const toWorld = ([right, down]: Pixel): Point => [
    x + panZoom.offset[0] + right / pxPerMm,
    y + panZoom.offset[1] + down / pxPerMm,
  ];

  const pan = ([right, down]: Pixel): void =>
    setPanZoom(({ zoom, offset }) => ({
      zoom,
      offset: [offset[0] - right / (fitScale * zoom), offset[1] - down / (fitScale * zoom)],
    }));
  const zoom = (factor: number, [right, down]: Pixel = [0, 0]): void => {
    pan([-right, -down]);
    setPanZoom((it) => ({ ...it, zoom: Math.min(40, Math.max(0.2, it.zoom * factor)) }));
    pan([right, down]);
  };
  const fit = (): void => setPanZoom(FITTED);
  const rotateLight = (): void => setLight(nextLight);
  const drag = ({ from, at, by, phase }: Drag): void => {
    if (tool === "move") {
      pan(by);
      return;
    }
    const next = (before: Point[]): Point[] =>
      extendShape(tool, before, toWorld(from), toWorld(at), 9 / pxPerMm);
    setDraft(phase === "start" || phase === "move" ? next : []);
    if (phase !== "end") return;
    const points = next(draft);
    const size = boundingBox(points);
    const extent = (tool === "line" ? Math.max : Math.min)(size.width, size.height);
    if (extent * pxPerMm >= MIN_MARK_PX && (tool === "line" || points.length > 2)) onMark?.(points);
  };
  const markCentre = (): void => {
    const half = Math.min(width, height) / 4;
    const diagonal = [toWorld([-half, -half]), toWorld([half, half])];
    const line = [toWorld([-half, 0]), toWorld([half, 0])];
    onMark?.(tool === "line" ? line : boxCorners(boundingBox(diagonal)));
  };
  useGestures(canvas, {
    drag,
    pan,
    zoom,
    nudge: ([right, down]) => pan([-right, -down]),
    hover: (at) => {
      // The light stays fixed while a region is being drawn.
      if (!at || !isLit || tool !== "move") return;
      const radius = Math.max(Math.min(width, height) / 4, Math.hypot(...at));
      setLight([at[0] / radius, at[1] / radius]);
    },
    keys: { l: rotateLight, 0: fit, enter: onMark && markCentre },
  });

  useLayoutEffect(() => {
    if (!canvas.current || !(pxPerMm > 0)) return;
    canvas.current.width = Math.ceil(width * devicePixelRatio);
    canvas.current.height = Math.ceil(height * devicePixelRatio);
    const ctx = { context: getContext2d(canvas.current), pxPerMm, light };
    paintOn(ctx, toWorld([0, 0]), devicePixelRatio, () => {
      paint(ctx);
      stroke(ctx, toPath([draft]), MARK_COLOUR, 2.5);
    });
  });

  return (
    <Viewport
      label={label}
      canvas={canvas}
      controls={{ zoom, fit, rotateLight: isLit ? rotateLight : undefined }}
      scale={props.hasScale === false ? null : { perPx: 1 / pxPerMm, unit: "mm" }}
      isDark={isDark}
      isMarking={tool !== "move"}
    >
      {props.children}
    </Viewport>
  );
}
