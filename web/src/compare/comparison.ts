import { fromBase64 } from "../api/base64";
import { COSTLY, type QueryOf } from "../api/cache";
import { runJob } from "../api/client";
import type { CompareResult } from "../api/types";
import { placeToText, type Place } from "../app/places";

/** One side of the two, in pictures that show the same place in the same pixel. */
export interface Side {
  first: ImageBitmap;
  second: ImageBitmap;
  map: ImageBitmap;
  mmPerPx: number | null;
}

export interface Compared {
  result: CompareResult;
  sides: Side[];
  /** Of the first's file, if anyone has stated its units. */
  mmPerUnit: number | null;
}

function decode(png: string): Promise<ImageBitmap> {
  return createImageBitmap(new Blob([fromBase64(png)]));
}

export function comparisonQuery(first: Place, second: Place): QueryOf<Compared> {
  return {
    ...COSTLY,
    queryKey: ["search", "compare", placeToText(first), placeToText(second)],
    queryFn: async ({ signal }) => {
      const body = { first, second, views: true };
      const result = await runJob("post", "/api/compare", { body, signal });
      const sides = result.views.map(async (it) => ({
        first: await decode(it.first),
        second: await decode(it.second),
        map: await decode(it.map),
        mmPerPx: it.mm_per_px,
      }));
      const [view] = result.views;
      const mmPerUnit = view?.mm_per_px ? view.mm_per_px / view.units_per_px : null;
      return { result: { ...result, views: [] }, sides: await Promise.all(sides), mmPerUnit };
    },
  };
}

/** A length in the units of the first's file, as text. */
export function formatLength(length: number, { mmPerUnit }: Compared): string {
  const value = Number((Math.abs(length) * (mmPerUnit ?? 1)).toPrecision(2));
  return `${value} ${mmPerUnit === null ? "file units" : "mm"}`;
}
