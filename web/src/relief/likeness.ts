// The search for similar places, as its address describes it.

import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { call, runJob } from "../api/client";
import { useSearch, type Search } from "../api/search";
import { fullName, type FilePoint, type Region, type Similar, type Summary } from "../api/types";
import { pointsFromText, pointsToText, useAddress } from "../app/address";
import type { Marking } from "../solid/model";
import { rounded, upOf, viewFromNumbers, viewToNumbers, type View } from "../solid/view";

export const MOST_PLACES = 96;

export interface Likeness {
  /** None until something is marked. */
  search: Search<Similar> | undefined;
  marking: Marking;
  /** If what is marked has been saved. */
  region: Region | undefined;
  /** How the object was looked at when it was marked. */
  view: View | undefined;
  top: number;
}

/** The parameters that say what is marked. `what` names one way, and the others are taken away. */
export function markedAs(
  what: Marking | { region: string } | "whole" | null,
  view?: View,
): Record<string, string | null> {
  const nothing = { at: null, radius: null, region: null, whole: null, hit: null, top: null };
  const base = { ...nothing, view: view ? pointsToText([viewToNumbers(view)]) : null };
  if (what === "whole") return { ...base, whole: "1" };
  if (what && "at" in what)
    return { ...base, at: pointsToText(what.at), radius: String(what.radius) };
  return { ...base, ...what };
}

export function regionsOn(id: string, signal?: AbortSignal): Promise<Region[]> {
  const query = { object: `object:${id}`, limit: 1000 };
  return call("get", "/api/regions", { query, signal }).then((it) => it.regions);
}

export function useRegions(id: string): Region[] {
  return (
    useQuery({ queryKey: ["regions", id], queryFn: ({ signal }) => regionsOn(id, signal) }).data ??
    []
  );
}

export function useLikeness(summary: Summary, front: View): Likeness {
  const { params } = useAddress();
  const [atText, viewText, name] = ["at", "view", "region"].map((it) => params.get(it));
  const radius = Number(params.get("radius"));
  const region = useRegions(summary.id).find((it) => it.name === name);
  const marking = useMemo((): Marking => {
    if (!region)
      return { at: radius > 0 ? pointsFromText<FilePoint>(atText ?? "", 3) : [], radius };
    // One that was given as vertices is shown by the ball that holds it.
    return region.at.length > 0 ? region : { at: [region.center], radius: region.reach };
  }, [region, atText, radius]);
  const view = useMemo(
    () => viewFromNumbers(pointsFromText<number[]>(viewText ?? "", 8)[0]),
    [viewText],
  );

  const top = Math.min(MOST_PLACES, Math.trunc(Number(params.get("top"))) || 12);
  const body = {
    subject: { name: name ? `region:${name}` : fullName(summary) },
    ...(!name && marking.at.length > 0 && marking),
    options: { top },
    others: params.has("others"),
    where: params.getAll("where"),
    thumbnails: true,
    up: rounded(upOf(view ?? front), 1),
  };
  const isMarked = Boolean(name) || marking.at.length > 0 || params.has("whole");
  const search = useSearch<Similar>(
    ["similar", body],
    isMarked ? (signal, report) => runJob("post", "/api/similar", { body, signal }, report) : null,
  );
  return { search: isMarked ? search : undefined, marking, region, view, top };
}

/** The length of one of its file's units. For a relief it is known only if someone has stated it. */
export function mmPerUnitOf({ kind, units, mm_per_px, scale_basis }: Summary): number | null {
  if (kind === "relief" && scale_basis !== "stated") return null;
  return mm_per_px ?? { mm: 1, cm: 10, m: 1000, in: 25.4 }[units ?? "mm"];
}
