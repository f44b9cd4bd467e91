import { fromBase64 } from "../api/base64";
import { decisionsToText, designRuling } from "../api/decisions";
import type { HitThumbnail, SimilarHit, SimilarResult } from "../api/types";
import { formatScore } from "../components/HitRow";
import { STATUSES } from "../components/MatchStatus";
import { MAX_PANELS, PANEL_PX, saveFigure, type Panel } from "../export/figure";
import { saveCsv } from "../export/files";

async function toPanel(caption: string[], thumbnail?: HitThumbnail | null): Promise<Panel> {
  const { png, mm_per_px, units_per_px } = thumbnail as HitThumbnail;
  const image = await createImageBitmap(new Blob([fromBase64(png)]));
  const perPx = ((mm_per_px ?? units_per_px) * image.width) / PANEL_PX;
  return { caption, image, scale: { perPx, unit: mm_per_px === null ? null : "mm" } };
}

export async function saveHits(
  { query, marked, hits }: SimilarResult,
  included: SimilarHit[],
): Promise<void> {
  const best = included.slice(0, MAX_PANELS - 1).map((it) => {
    const name = `${hits.indexOf(it) + 1}. ${it.object}`;
    return toPanel(
      [name, formatScore(it), STATUSES[designRuling(it.decisions) ?? it.verdict].label],
      it.thumbnail,
    );
  });
  const panels = await Promise.all([toPanel([query, "Searched for"], marked?.thumbnail), ...best]);
  const title = `Places like the one marked on ${query}`;
  const legend =
    "Each is turned and sized as the query is, and a mirrored one is shown in a mirror. The marked part is in colour.";
  await saveFigure({ title, panels, legend }, `${query} alike`);
}

export function saveTable({ query, hits }: SimilarResult): void {
  const rows = hits.map((hit, index) => {
    const { object, score, center, radius, scale, mirrored, verdict, chance_hits } = hit;
    const [x, y, z] = center;
    const decided = decisionsToText(hit.decisions);
    const place = { x, y, z, radius, scale, mirrored };
    return { query, rank: index + 1, object, score, decided, ...place, verdict, chance_hits };
  });
  saveCsv(rows, `${query} hits`);
}
