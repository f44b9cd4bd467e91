import { Loader } from "@mantine/core";
import { RotateCw } from "lucide-react";
import { useEffect, useLayoutEffect, useState, type JSX, type RefObject } from "react";
import { Ray, type Matrix4, type Vector3 } from "three";
import { ErrorAlert } from "../components/Alerts";
import { useGestures, type Drag, type Pixel } from "../components/gestures";
import { useCanvas } from "../components/useCanvas";
import { Viewport, ViewportButton } from "../components/Viewport";
import { nextLight, type Light } from "../viewer2d/shading";
import { MeshRenderer } from "./MeshRenderer";
import type { Model, QueryRegion } from "./model";
import { orbited, panned, rolled, towardViewer, unitsPerPx, unproject, zoomed } from "./view";
import type { View } from "./view";

/** Finds the surface point under a pixel, and gives a pixel's length in file units. */
export interface Picker {
  pick: (at: Pixel) => Vector3 | undefined;
  perPx: number;
}

export interface Tool {
  drag: (drag: Drag, picker: Picker) => void;
  /** Applies the tool at the centre of the viewport, for keyboard users. */
  press: (picker: Picker) => void;
  /** The radius of the cursor ring, in file units. */
  radius?: number;
}

/** Viewports that share this state have linked cameras. */
export interface ViewState {
  view: View;
  light: Light;
  /** Asks the viewport to fit the whole object, once its size is known. */
  wantsFit?: boolean;
}

export interface LinkedView {
  viewState: ViewState;
  onViewState: (change: (viewState: ViewState) => ViewState) => void;
}

interface Props extends LinkedView {
  label: string;
  model: Model;
  /** Whether a finer model is still loading. */
  isCoarse: boolean;
  /** Transforms the model into another object's frame, which is then the scene's. */
  sceneFromFile?: Matrix4;
  /** Millimetres per unit of the model's own file, if known. */
  mmPerUnit: number | null;
  selection: QueryRegion;
  tool?: Tool;
  /** Whether dragging applies the tool, rather than rotating. */
  isMarking?: boolean;
}

const NO_WEBGL = "this browser cannot show 3D; turn on WebGL in its settings, or use another";

function useRenderer(
  canvas: RefObject<HTMLCanvasElement | null>,
): MeshRenderer | Error | undefined {
  const [renderer, setRenderer] = useState<MeshRenderer | Error>();
  useEffect(() => {
    try {
      const created = new MeshRenderer(canvas.current as HTMLCanvasElement);
      setRenderer(created);
      return () => created.dispose();
    } catch {
      setRenderer(new Error(NO_WEBGL));
      return undefined;
    }
  }, [canvas]);
  return renderer;
}

/** A 3D viewport with orbit, zoom, relighting and region selection. */
export function Viewport3d(props: Props): JSX.Element {
  const { model, sceneFromFile, mmPerUnit, selection, tool, isMarking = false } = props;
  const { viewState, onViewState } = props;
  const { view, light } = viewState;
  const [canvas, size] = useCanvas();
  const [pointer, setPointer] = useState<Pixel | null>(null);
  const created = useRenderer(canvas);
  const renderer = created instanceof MeshRenderer ? created : undefined;
  const scale = sceneFromFile?.getMaxScaleOnAxis() ?? 1;
  const extent = model.front.span * scale;
  const middle = model.front.target.clone();
  if (sceneFromFile) middle.applyMatrix4(sceneFromFile);
  const depth = middle.distanceTo(view.target) + extent;

  useEffect(() => renderer?.show(model, sceneFromFile), [renderer, model, sceneFromFile]);
  useEffect(() => renderer?.mark(model, selection), [renderer, model, sceneFromFile, selection]);
  useEffect(() => {
    // For a hit, clip close to the target, since other parts of its object may occlude it.
    const near = sceneFromFile ? Math.min(depth, 1.5 * view.span) : depth;
    const frame = requestAnimationFrame(
      () => size.width > 0 && renderer?.draw(view, size, light, near, depth),
    );
    return () => cancelAnimationFrame(frame);
  }, [renderer, model, sceneFromFile, selection, view, size, light, depth]);

  useLayoutEffect(() => {
    if (viewState.wantsFit && size.width > 0)
      onViewState((it) => ({ light: it.light, view: model.fitView(it.view, size, sceneFromFile) }));
  });

  const perPx = unitsPerPx(view, size);
  const pick = (at: Pixel): Vector3 | undefined =>
    model.pick(new Ray(unproject(view, size, at), towardViewer(view).negate()));
  const move = (change: (it: View) => View): void =>
    onViewState((it) => ({ ...it, view: change(it.view) }));
  const zoom = (factor: number, at: Pixel = [0, 0]): void =>
    move((it) => {
      const clamped = Math.min(Math.max(factor, it.span / (8 * extent)), it.span / (extent / 500));
      return zoomed(it, size, clamped, at);
    });
  const fit = (): void => move((it) => model.fitView(it, size, sceneFromFile));
  const roll = (): void => move((it) => rolled(it, Math.PI / 4));
  const rotateLight = (): void => onViewState((it) => ({ ...it, light: nextLight(it.light) }));
  useGestures(canvas, {
    drag: (drag) => {
      if (isMarking) {
        tool?.drag(drag, { pick, perPx });
        return;
      }
      // When zoomed in, orbit about the surface point at the centre, so that it stays in view.
      const pivot =
        drag.phase === "start" && !sceneFromFile && view.span < 0.7 * extent && pick([0, 0]);
      move((it) => orbited(pivot ? { ...it, target: pivot } : it, drag.by));
    },
    pan: (by) => move((it) => panned(it, size, by)),
    nudge: (by) => move((it) => orbited(it, by)),
    zoom,
    hover: (at) => setPointer(isMarking ? at : null),
    keys: { l: rotateLight, r: roll, 0: fit, enter: () => tool?.press({ pick, perPx }) },
  });

  const ringPx = isMarking && tool?.radius ? (2 * tool.radius) / perPx : 0;
  return (
    <Viewport
      label={props.label}
      canvas={canvas}
      controls={{ zoom, fit, rotateLight }}
      scale={{ perPx: (perPx / scale) * (mmPerUnit ?? 1), unit: mmPerUnit === null ? null : "mm" }}
      isDark
      isMarking={isMarking}
      buttons={<ViewportButton label="Turn the picture" icon={RotateCw} onClick={roll} />}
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
      {created instanceof Error && (
        <div className="viewport-note">
          <ErrorAlert error={created} />
        </div>
      )}
      {props.isCoarse && (
        <Loader className="viewport-note" size="xs" role="status" aria-label="Loading detail" />
      )}
    </Viewport>
  );
}
