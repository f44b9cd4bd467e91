// The search for similar regions, driven by the URL's parameters.

import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { Vector3 } from "three";
import { call, runJob } from "../api/client";
import { useSearch, type Search } from "../api/search";
import type {
  FigureRequest,
  FilePoint,
  Region,
  SimilarHit,
  SimilarResult,
  Summary,
} from "../api/types";
import { placeFromText, placeToText } from "../app/places";
import { pointsFromText, pointsToText, useUrlState } from "../app/urlState";
import type { QueryRegion } from "../viewer3d/model";
import { roundPoint, upVector, viewFromNumbers, viewToNumbers, type View } from "../viewer3d/view";

export const MAX_HITS = 96;

export interface SimilarSearch {
  /** Undefined until there is a query region. */
  search: Search<SimilarResult> | undefined;
  selection: QueryRegion;
  /** Set if the query region is a saved one. */
  region: Region | undefined;
  /** The camera at the time the region was selected. */
  view: View | undefined;
  top: number;
  /** Repeats the search, with a figure. */
  drawFigure: (figure: FigureRequest) => Promise<SimilarResult>;
}

/** The URL parameters for a new query region. Those of the previous one are cleared. */
export function regionParams(
  what: QueryRegion | { region: string } | "whole" | null,
  view?: View,
): Record<string, string | null> {
  const nothing = {
    at: null,
    radius: null,
    region: null,
    whole: null,
    hit: null,
    top: null,
    like: null,
    unlike: null,
    decided: null,
  };
  const base = { ...nothing, view: view ? pointsToText([viewToNumbers(view)]) : null };
  if (what === "whole") return { ...base, whole: "1" };
  if (what && "at" in what)
    return { ...base, at: pointsToText(what.at), radius: String(what.radius) };
  return { ...base, ...what };
}

/** A hit is named by its place, since its rank changes with decisions and with the archive. */
export function hitToText({ object, center, radius }: SimilarHit): string {
  return placeToText({
    name: object,
    at: [roundPoint(new Vector3(...center), radius)],
    radius: Number(radius.toPrecision(2)),
  });
}

/** The hit at that place. A plain number is a rank. */
export function hitFromText(text: string | null, hits: SimilarHit[]): SimilarHit | undefined {
  const { name, at: [point] = [], radius = 0 } = placeFromText(text ?? "");
  if (!point) return hits[Number(text) - 1];
  const distance = (it: SimilarHit): number =>
    new Vector3(...it.center).distanceTo(new Vector3(...point));
  const near = hits.filter((it) => it.object === name && distance(it) < radius / 2);
  return near.sort((a, b) => distance(a) - distance(b))[0];
}

export function fetchRegions(id: string, signal?: AbortSignal): Promise<Region[]> {
  const query = { object: `object:${id}`, limit: 1000 };
  return call("get", "/api/regions", { query, signal }).then((it) => it.regions);
}

export function useRegions(id: string): Region[] {
  const queryKey = ["regions", id];
  return useQuery({ queryKey, queryFn: ({ signal }) => fetchRegions(id, signal) }).data ?? [];
}

export function useSimilarSearch(summary: Summary, front: View): SimilarSearch {
  const { params } = useUrlState();
  const [atText, viewText, name] = ["at", "view", "region"].map((it) => params.get(it));
  const radius = Number(params.get("radius"));
  const region = useRegions(summary.id).find((it) => it.name === name);
  const selection = useMemo((): QueryRegion => {
    if (!region)
      return { at: radius > 0 ? pointsFromText<FilePoint>(atText ?? "", 3) : [], radius };
    // A region that was saved as a list of vertices is shown as its bounding sphere.
    return region.at.length > 0 ? region : { at: [region.center], radius: region.reach };
  }, [region, atText, radius]);
  const view = useMemo(
    () => viewFromNumbers(pointsFromText<number[]>(viewText ?? "", 8)[0]),
    [viewText],
  );

  const top = Math.min(MAX_HITS, Math.trunc(Number(params.get("top"))) || 12);
  const body = {
    subject: { name: name ? `region:${name}` : `object:${summary.id}` },
    ...(!name && selection.at.length > 0 && selection),
    options: { top },
    others: params.has("others"),
    where: params.getAll("where"),
    like: params.getAll("like").map(placeFromText),
    unlike: params.getAll("unlike").map(placeFromText),
    decided: Boolean(name) && params.has("decided"),
    only: (["relief", "sherd"] as const).find((it) => it === params.get("only")),
    min_radius_mm: Number(params.get("min")) || undefined,
    max_radius_mm: Number(params.get("max")) || undefined,
    thumbnails: true,
    up: roundPoint(upVector(view ?? front), 1),
  };
  const isMarked = Boolean(name) || selection.at.length > 0 || params.has("whole");
  const search = useSearch<SimilarResult>(
    ["similar", body],
    isMarked ? (signal, report) => runJob("post", "/api/similar", { body, signal }, report) : null,
  );
  const drawFigure = (figure: FigureRequest): Promise<SimilarResult> =>
    runJob("post", "/api/similar", { body: { ...body, thumbnails: false, figure } });
  return { search: isMarked ? search : undefined, selection, region, view, top, drawFigure };
}

/** Millimetres per file unit. For a relief this is known only if someone has stated it. */
export function getMmPerUnit(summary: Summary): number | null {
  const { kind, units, mm_per_px, mm_per_unit, scale_basis } = summary;
  if (kind === "relief" && scale_basis !== "stated") return null;
  return mm_per_px ?? mm_per_unit ?? { mm: 1, cm: 10, m: 1000, in: 25.4, um: 0.001 }[units ?? "mm"];
}
