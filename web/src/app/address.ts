// All that a view shows follows from its address, so that it can be shared and Back works. Ids are
// parameters, since they may hold any character.

import { createSearchParams, useSearchParams } from "react-router";
import type { Kind } from "../api/types";

type Changes = Record<string, string | string[] | null>;

export function addressOf(
  { kind, id }: { kind: Kind; id: string },
  more: Record<string, string> = {},
): string {
  const query = createSearchParams({ id, ...more }).toString();
  return `/${kind === "design" ? "design" : "object"}?${query}`;
}

export interface Address {
  params: URLSearchParams;
  /** Makes a step in the history. Null takes a parameter away. */
  go: (changes: Changes) => void;
  /** Changes the present step. */
  amend: (changes: Changes) => void;
}

export function useAddress(): Address {
  const [params, setParams] = useSearchParams();
  const change = (changes: Changes, replace: boolean): void => {
    const next = new URLSearchParams(params);
    for (const [key, values] of Object.entries(changes)) {
      next.delete(key);
      for (const value of [values ?? []].flat()) next.append(key, value);
    }
    setParams(next, { replace });
  };
  return { params, go: (it) => change(it, false), amend: (it) => change(it, true) };
}

/** With no character that an address would have to escape. */
export function pointsToText(points: number[][]): string {
  return points.map((point) => point.join("_")).join("*");
}

/** None unless each has `size` numbers. */
export function pointsFromText<Point extends number[]>(
  text: string | null,
  size: Point["length"],
): Point[] {
  const points = text ? text.split("*").map((point) => point.split("_").map(Number)) : [];
  const isSound = points.every((point) => point.length === size && point.every(Number.isFinite));
  return isSound ? (points as Point[]) : [];
}
