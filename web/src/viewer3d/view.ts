// An orthographic camera, in the frame and units of the object's file. Without perspective, one
// scale bar holds for the whole image.

import { Matrix4, Quaternion, Vector3 } from "three";
import type { FilePoint } from "../api/types";
import type { Pixel } from "../components/gestures";
import type { Size } from "../components/useCanvas";

export interface View {
  /** The point at the centre of the viewport, about which the camera orbits. */
  target: Vector3;
  /** Scene from camera. The camera's z points at the viewer and its y is up. */
  rotation: Quaternion;
  /** The length that fills the shorter side of the viewport. */
  span: number;
}

export function unitsPerPx({ span }: View, { width, height }: Size): number {
  return span / Math.min(width, height);
}

export function upVector({ rotation }: View): Vector3 {
  return new Vector3(0, 1, 0).applyQuaternion(rotation);
}

export function towardViewer({ rotation }: View): Vector3 {
  return new Vector3(0, 0, 1).applyQuaternion(rotation);
}

/** The point under a pixel, at the depth of the target. */
export function unproject(view: View, size: Size, [right, down]: Pixel): Vector3 {
  const offset = new Vector3(right, -down, 0).multiplyScalar(unitsPerPx(view, size));
  return offset.applyQuaternion(view.rotation).add(view.target);
}

export function panned(view: View, size: Size, [right, down]: Pixel): View {
  return { ...view, target: unproject(view, size, [-right, -down]) };
}

export function zoomed(view: View, size: Size, factor: number, [right, down]: Pixel): View {
  const closer = { ...panned(view, size, [-right, -down]), span: view.span / factor };
  return panned(closer, size, [right, down]);
}

function rotated(view: View, axis: Vector3, angle: number): View {
  const quaternion = new Quaternion().setFromAxisAngle(axis.normalize(), angle);
  return { ...view, rotation: view.rotation.clone().multiply(quaternion).normalize() };
}

/** Trackball rotation, since scans have no consistent up axis to preserve. */
export function orbited(view: View, [right, down]: Pixel): View {
  return rotated(view, new Vector3(-down, -right, 0), Math.hypot(right, down) / 160);
}

/** Rotates the image clockwise. */
export function rolled(view: View, angle: number): View {
  return rotated(view, new Vector3(0, 0, 1), angle);
}

/** Looks at `centre` along its normal, keeping `up` as upright as possible. */
export function facing(centre: FilePoint, normal: FilePoint, up: Vector3, span: number): View {
  const axes = new Matrix4().lookAt(new Vector3(...normal), new Vector3(), up);
  const rotation = new Quaternion().setFromRotationMatrix(axes);
  return { target: new Vector3(...centre), rotation, span };
}

/** Rounds a point to about a thousandth of `size`. */
export function roundPoint(point: Vector3, size: number): FilePoint {
  const digits = Math.min(20, Math.max(0, 3 - Math.floor(Math.log10(size))));
  return point.toArray().map((it) => Number(it.toFixed(digits))) as FilePoint;
}

export function viewToNumbers({ target, rotation, span }: View): number[] {
  const quaternion = rotation.toArray().map((it) => Number(it.toFixed(4)));
  return [...roundPoint(target, span), ...quaternion, Number(span.toPrecision(4))];
}

export function viewFromNumbers(numbers: number[] | undefined): View | undefined {
  const span = numbers?.[7] ?? 0;
  if (!numbers || span <= 0) return undefined;
  const rotation = new Quaternion().fromArray(numbers, 3).normalize();
  return { target: new Vector3().fromArray(numbers), rotation, span };
}
