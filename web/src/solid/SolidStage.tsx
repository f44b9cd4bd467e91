import { Loader } from "@mantine/core";
import { RotateCw } from "lucide-react";
import { useEffect, useLayoutEffect, useState, type JSX, type RefObject } from "react";
import { Ray, type Matrix4, type Vector3 } from "three";
import { turnedLight, type Light } from "../flat/relief";
import { useGestures, type Drag, type Pixel } from "../parts/gestures";
import { Problem } from "../parts/Problem";
import { Stage, StageButton } from "../parts/Stage";
import { useCanvas } from "../parts/useCanvas";
import type { Marking, Model } from "./model";
import { Studio } from "./studio";
import {
  panned,
  pointAt,
  rolled,
  towardViewer,
  turned,
  unitsPerPx,
  zoomed,
  type View,
} from "./view";

/** Where the pointer is on the surface, and how long a pixel is. */
export interface Touch {
  pick: (at: Pixel) => Vector3 | undefined;
  perPx: number;
}

export interface Pen {
  drag: (drag: Drag, touch: Touch) => void;
  /** Marks the middle of the stage, for the keyboard. */
  press: (touch: Touch) => void;
  /** Of the ring that follows the pointer, in the file's units. */
  radius?: number;
}

/** Two stages that are given the same one have linked cameras. */
export interface Look {
  view: View;
  light: Light;
  /** Asks a stage, once it knows its size, to show all of its object. */
  wantsFit?: boolean;
}

interface Props {
  label: string;
  model: Model;
  /** Whether a finer model is on its way. */
  isRough: boolean;
  /** Lays the model in another object's frame, which is then the stage's. */
  stageFromFile?: Matrix4;
  /** Of one of the units of its own file, if it is known. */
  mmPerUnit: number | null;
  marking: Marking;
  look: Look;
  onLook: (change: (look: Look) => Look) => void;
  pen?: Pen;
  /** Whether dragging uses the pen, rather than turning. */
  isMarking?: boolean;
}

function useStudio(canvas: RefObject<HTMLCanvasElement | null>): Studio | Error | undefined {
  const [studio, setStudio] = useState<Studio | Error>();
  useEffect(() => {
    try {
      const made = new Studio(canvas.current as HTMLCanvasElement);
      setStudio(made);
      return () => made.dispose();
    } catch {
      setStudio(
        new Error("this browser cannot show 3D; turn on WebGL in its settings, or use another"),
      );
      return undefined;
    }
  }, [canvas]);
  return studio;
}

/** An object to turn, light and mark. */
export function SolidStage(props: Props): JSX.Element {
  const {
    label,
    model,
    stageFromFile,
    mmPerUnit,
    marking,
    look,
    onLook,
    pen,
    isMarking = false,
  } = props;
  const { view, light } = look;
  const [canvas, size] = useCanvas();
  const [pointer, setPointer] = useState<Pixel | null>(null);
  const made = useStudio(canvas);
  const studio = made instanceof Studio ? made : undefined;
  const enlarged = stageFromFile?.getMaxScaleOnAxis() ?? 1;
  const whole = model.front.span * enlarged;
  const middle = stageFromFile
    ? model.front.target.clone().applyMatrix4(stageFromFile)
    : model.front.target;
  const depth = middle.distanceTo(view.target) + whole;

  useEffect(() => studio?.show(model, stageFromFile), [studio, model, stageFromFile]);
  useEffect(() => studio?.mark(model, marking), [studio, model, stageFromFile, marking]);
  useEffect(() => {
    // A place may be hidden by other parts of its object, from where the query is seen.
    const before = stageFromFile ? Math.min(depth, 1.5 * view.span) : depth;
    const frame = requestAnimationFrame(
      () => size.width > 0 && studio?.draw(view, size, light, before, depth),
    );
    return () => cancelAnimationFrame(frame);
  }, [studio, model, stageFromFile, marking, view, size, light, depth]);

  useLayoutEffect(() => {
    if (look.wantsFit && size.width > 0)
      onLook((it) => ({ light: it.light, view: model.fitted(it.view, size, stageFromFile) }));
  });

  const perPx = unitsPerPx(view, size);
  const pick = (at: Pixel): Vector3 | undefined =>
    model.pick(new Ray(pointAt(view, size, at), towardViewer(view).negate()));
  const move = (change: (it: View) => View): void =>
    onLook((it) => ({ ...it, view: change(it.view) }));
  const zoom = (factor: number, at: Pixel = [0, 0]): void =>
    move((it) =>
      zoomed(
        it,
        size,
        Math.min(Math.max(factor, it.span / (8 * whole)), it.span / (whole / 500)),
        at,
      ),
    );
  const fit = (): void => move((it) => model.fitted(it, size, stageFromFile));
  const roll = (): void => move((it) => rolled(it, Math.PI / 4));
  const turnLight = (): void => onLook((it) => ({ ...it, light: turnedLight(it.light) }));
  useGestures(canvas, {
    drag: (drag) => {
      if (isMarking) {
        pen?.drag(drag, { pick, perPx });
        return;
      }
      // Close up it turns about the surface in the middle, which would otherwise swing away.
      const pivot =
        drag.phase === "start" && !stageFromFile && view.span < 0.7 * whole && pick([0, 0]);
      move((it) => turned(pivot ? { ...it, target: pivot } : it, drag.by));
    },
    pan: (by) => move((it) => panned(it, size, by)),
    nudge: (by) => move((it) => turned(it, by)),
    zoom,
    hover: (at) => setPointer(isMarking ? at : null),
    keys: { l: turnLight, r: roll, 0: fit, enter: () => pen?.press({ pick, perPx }) },
  });

  const ringPx = isMarking && pen?.radius ? (2 * pen.radius) / perPx : 0;
  return (
    <Stage
      label={label}
      canvas={canvas}
      controls={{ zoom, fit, turnLight }}
      scale={{
        perPx: (perPx / enlarged) * (mmPerUnit ?? 1),
        unit: mmPerUnit === null ? null : "mm",
      }}
      isDark
      isMarking={isMarking}
      buttons={<StageButton label="Turn the picture" icon={RotateCw} onClick={roll} />}
    >
      {pointer && ringPx > 0 && (
        <span
          className="ring"
          style={{
            width: ringPx,
            translate: `calc(${pointer[0]}px - 50%) calc(${pointer[1]}px - 50%)`,
          }}
        />
      )}
      {made instanceof Error && (
        <div className="stage-note">
          <Problem error={made} />
        </div>
      )}
      {props.isRough && (
        <Loader className="stage-note" size="xs" role="status" aria-label="Loading detail" />
      )}
    </Stage>
  );
}
