// How an object is looked at, in the frame and units of its file. There is no perspective, so one
// scale bar holds for the whole picture.

import { Matrix4, Quaternion, Vector3 } from "three";
import type { FilePoint } from "../api/types";
import type { Pixel } from "../parts/gestures";
import type { Size } from "../parts/useCanvas";

export interface View {
  /** What lies in the middle of the stage, and is turned about. */
  target: Vector3;
  /** From the camera's frame, whose z points at the viewer and whose y is up. */
  rotation: Quaternion;
  /** The length that fills the shorter side of the stage. */
  span: number;
}

export function unitsPerPx({ span }: View, { width, height }: Size): number {
  return span / Math.min(width, height);
}

export function upOf({ rotation }: View): Vector3 {
  return new Vector3(0, 1, 0).applyQuaternion(rotation);
}

export function towardViewer({ rotation }: View): Vector3 {
  return new Vector3(0, 0, 1).applyQuaternion(rotation);
}

/** The point under a pixel that is as far away as the target. */
export function pointAt(view: View, size: Size, [right, down]: Pixel): Vector3 {
  const offset = new Vector3(right, -down, 0).multiplyScalar(unitsPerPx(view, size));
  return offset.applyQuaternion(view.rotation).add(view.target);
}

export function panned(view: View, size: Size, [right, down]: Pixel): View {
  return { ...view, target: pointAt(view, size, [-right, -down]) };
}

export function zoomed(view: View, size: Size, factor: number, [right, down]: Pixel): View {
  const closer = { ...panned(view, size, [-right, -down]), span: view.span / factor };
  return panned(closer, size, [right, down]);
}

function rotated(view: View, axis: Vector3, angle: number): View {
  const turn = new Quaternion().setFromAxisAngle(axis.normalize(), angle);
  return { ...view, rotation: view.rotation.clone().multiply(turn).normalize() };
}

/** As a ball is under a finger. Files agree on no upright axis to keep. */
export function turned(view: View, [right, down]: Pixel): View {
  return rotated(view, new Vector3(-down, -right, 0), Math.hypot(right, down) / 160);
}

/** The picture turns clockwise. */
export function rolled(view: View, angle: number): View {
  return rotated(view, new Vector3(0, 0, 1), angle);
}

/** Square on to a place, with as much as can be of `up` still up. */
export function facing(centre: FilePoint, normal: FilePoint, up: Vector3, span: number): View {
  const axes = new Matrix4().lookAt(new Vector3(...normal), new Vector3(), up);
  return {
    target: new Vector3(...centre),
    rotation: new Quaternion().setFromRotationMatrix(axes),
    span,
  };
}

/** A point with the digits that matter at a given size, and no more. */
export function rounded(point: Vector3, size: number): FilePoint {
  const digits = Math.min(20, Math.max(0, 3 - Math.floor(Math.log10(size))));
  return point.toArray().map((it) => Number(it.toFixed(digits))) as FilePoint;
}

export function viewToNumbers({ target, rotation, span }: View): number[] {
  const turn = rotation.toArray().map((it) => Number(it.toFixed(4)));
  return [...rounded(target, span), ...turn, Number(span.toPrecision(4))];
}

export function viewFromNumbers(numbers: number[] | undefined): View | undefined {
  const span = numbers?.[7] ?? 0;
  if (!numbers || span <= 0) return undefined;
  const rotation = new Quaternion().fromArray(numbers, 3).normalize();
  return { target: new Vector3().fromArray(numbers), rotation, span };
}
