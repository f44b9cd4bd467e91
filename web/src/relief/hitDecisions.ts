// A decision links two saved regions, so a hit is first saved as a region.

import { Matrix4, Vector3 } from "three";
import { cache } from "../api/cache";
import { call } from "../api/client";
import { authorName, decide } from "../api/decisions";
import type { Region, SimilarHit } from "../api/types";
import type { DecisionInput } from "../components/DecisionPanel";
import type { QueryRegion } from "../viewer3d/model";
import { fetchRegions } from "./similarSearch";

export function hitFromQuery({ transform }: SimilarHit): Matrix4 {
  // The generated type of a tuple of tuples has one level too many.
  return new Matrix4().fromArray(transform.flat(2)).transpose();
}

export async function saveRegion(
  name: string,
  id: string,
  { at, radius }: QueryRegion,
): Promise<Region> {
  const body = { name, object: `object:${id}`, at, radius, by: authorName() };
  const { regions } = await call("post", "/api/regions", { body });
  await cache.invalidateQueries({ queryKey: ["regions"] });
  return regions[0] as Region;
}

async function findOrSaveRegion(
  hit: SimilarHit,
  query: Region,
  { at, radius }: QueryRegion,
): Promise<Region> {
  const regions = await fetchRegions(hit.object);
  const centre = new Vector3(...hit.center);
  const isThere = (it: Region): boolean =>
    it.name !== query.name &&
    !it.needs_review &&
    Math.abs(Math.log(it.reach / hit.radius)) < 0.35 &&
    centre.distanceTo(new Vector3(...it.center)) < 0.3 * Math.min(it.reach, hit.radius);
  const there = regions.find(isThere);
  if (there) return there;
  const stem = `${query.name} on ${hit.object}`;
  let name = stem;
  for (let number = 2; regions.some((it) => it.name === name); ++number) name = `${stem} ${number}`;
  const transform = hitFromQuery(hit);
  const moved = at.map((it) => new Vector3(...it).applyMatrix4(transform).toArray());
  return saveRegion(name, hit.object, { at: moved, radius: radius * hit.scale });
}

export async function decideOnHit(
  hit: SimilarHit,
  query: Region,
  selection: QueryRegion,
  decision: DecisionInput & { options: Record<string, string> | undefined },
): Promise<void> {
  const first = `region:${query.name}`;
  const linked = hit.decisions.flatMap((it) => [it.first, it.second]).find((it) => it !== first);
  const second = linked ?? `region:${(await findOrSaveRegion(hit, query, selection)).name}`;
  await decide({ ...decision, first, second, transform: hit.transform }).finally(() =>
    cache.invalidateQueries({ queryKey: ["search", "similar"] }),
  );
}
