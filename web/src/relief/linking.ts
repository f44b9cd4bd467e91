// A decision joins two saved regions, so a place that was found is saved as one first.

import { Matrix4, Vector3 } from "three";
import { cache } from "../api/cache";
import { call } from "../api/client";
import { decide, signature } from "../api/deciding";
import type { Place, Region } from "../api/types";
import type { Ruling } from "../parts/Decide";
import type { Marking } from "../solid/model";
import { regionsOn } from "./likeness";

export function placeFromQuery({ transform }: Place): Matrix4 {
  // The generated type of a tuple of tuples has one level too many.
  return new Matrix4().fromArray(transform.flat(2)).transpose();
}

export async function saveRegion(
  name: string,
  id: string,
  { at, radius }: Marking,
): Promise<Region> {
  const body = { name, object: `object:${id}`, at, radius, by: signature() };
  const { regions } = await call("post", "/api/regions", { body });
  await cache.invalidateQueries({ queryKey: ["regions"] });
  return regions[0] as Region;
}

async function regionAt(place: Place, query: Region, { at, radius }: Marking): Promise<Region> {
  const regions = await regionsOn(place.object);
  const centre = new Vector3(...place.center);
  const isThere = (it: Region): boolean =>
    it.name !== query.name &&
    !it.needs_review &&
    Math.abs(Math.log(it.reach / place.radius)) < 0.35 &&
    centre.distanceTo(new Vector3(...it.center)) < 0.3 * Math.min(it.reach, place.radius);
  const there = regions.find(isThere);
  if (there) return there;
  const stem = `${query.name} on ${place.object}`;
  let name = stem;
  for (let number = 2; regions.some((it) => it.name === name); ++number) name = `${stem} ${number}`;
  const transform = placeFromQuery(place);
  const moved = at.map((it) => new Vector3(...it).applyMatrix4(transform).toArray());
  return saveRegion(name, place.object, { at: moved, radius: radius * place.scale });
}

export async function decideOnPlace(
  place: Place,
  query: Region,
  marking: Marking,
  ruling: Ruling,
): Promise<void> {
  const first = `region:${query.name}`;
  const linked = place.decisions.flatMap((it) => [it.first, it.second]).find((it) => it !== first);
  const second = linked ?? `region:${(await regionAt(place, query, marking)).name}`;
  await decide({ ...ruling, first, second, transform: place.transform });
  await cache.invalidateQueries({ queryKey: ["search", "similar"] });
}
