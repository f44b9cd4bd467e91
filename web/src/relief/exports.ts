import { decisionsToText } from "../api/decisions";
import type { SimilarResult } from "../api/types";
import { catalogCells, saveCsv } from "../export/files";

export function saveTable({ query, hits, made_with }: SimilarResult): void {
  const rows = hits.map((hit) => {
    const { rank, object, center, radius, scale, mirrored, verdict, chance_hits, beyond_top } = hit;
    const [x, y, z] = center;
    return {
      ...{ query, rank, object, score: beyond_top ? null : hit.score },
      ...{ decided: decisionsToText(hit.decisions), x, y, z, radius, scale, mirrored },
      ...{ verdict, chance_hits, beyond_top, made_with: JSON.stringify(made_with) },
      ...catalogCells(hit.catalog),
    };
  });
  saveCsv(rows, `${query} hits`);
}
