// A place is a saved region, a whole object, or a marked part of one. It is one parameter of a URL.

import { createSearchParams } from "react-router";
import type { FilePoint } from "../api/types";
import { pointsFromText, pointsToText } from "./urlState";

export interface Place {
  /** With `object:` or `region:` before it. */
  name: string;
  at?: FilePoint[];
  radius?: number;
}

export function placeToText({ name, at = [], radius = 0 }: Place): string {
  return at.length > 0 ? `${name}@${pointsToText(at)}@${radius}` : name;
}

export function placeFromText(text: string): Place {
  const [, name, points, radius] = /^(.*)@([^@]+)@([^@]+)$/s.exec(text) ?? [];
  const at = pointsFromText<FilePoint>(points ?? null, 3);
  return name && at.length > 0 && Number(radius) > 0
    ? { name, at, radius: Number(radius) }
    : { name: text };
}

export function compareUrl(first: Place, second: Place): string {
  const query = { first: placeToText(first), second: placeToText(second) };
  return `/compare?${createSearchParams(query).toString()}`;
}
