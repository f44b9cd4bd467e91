// A page's state lives in its URL, so that it can be shared and Back works. Ids are query
// parameters, since they may contain any character.

import { createSearchParams, useSearchParams } from "react-router";
import type { Kind } from "../api/types";

type Changes = Record<string, string | string[] | null>;

export function recordUrl(
  { kind, id }: { kind: Kind; id: string },
  more: Record<string, string> = {},
): string {
  const query = createSearchParams({ id, ...more }).toString();
  return `/${kind === "design" ? "design" : "object"}?${query}`;
}

export function groupUrl(id: string): string {
  return `/group?${createSearchParams({ id }).toString()}`;
}

export interface UrlState {
  params: URLSearchParams;
  /** Adds a history entry. Null removes a parameter. */
  push: (changes: Changes) => void;
  /** Replaces the current history entry. */
  replace: (changes: Changes) => void;
}

export function useUrlState(): UrlState {
  const [params, setParams] = useSearchParams();
  const change = (changes: Changes, replace: boolean): void => {
    const next = new URLSearchParams(params);
    for (const [key, values] of Object.entries(changes)) {
      next.delete(key);
      for (const value of [values ?? []].flat()) next.append(key, value);
    }
    setParams(next, { replace });
  };
  return { params, push: (it) => change(it, false), replace: (it) => change(it, true) };
}

/** Uses only characters that need no escaping in a URL. */
export function pointsToText(points: number[][]): string {
  return points.map((point) => point.join("_")).join("*");
}

/** Returns no points unless each has `size` finite coordinates. */
export function pointsFromText<Point extends number[]>(
  text: string | null,
  size: Point["length"],
): Point[] {
  const points = text ? text.split("*").map((point) => point.split("_").map(Number)) : [];
  const isValid = points.every((point) => point.length === size && point.every(Number.isFinite));
  return isValid ? (points as Point[]) : [];
}
