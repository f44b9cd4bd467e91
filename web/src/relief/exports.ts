import { fromBase64 } from "../api/base64";
import { decisionsToText, rulingOf } from "../api/deciding";
import type { Place, PlacePicture, Similar } from "../api/types";
import { MOST_PANELS, PANEL_PX, saveFigure, type Panel } from "../export/figure";
import { saveCsv } from "../export/files";
import { scoreOf } from "../parts/HitRow";

export function detailOf({ score, mirrored }: Place): string {
  return scoreOf(score, mirrored);
}

async function panelOf(
  caption: string[],
  thumbnail: PlacePicture | null | undefined,
): Promise<Panel> {
  const { png, mm_per_px, units_per_px } = thumbnail as PlacePicture;
  const picture = await createImageBitmap(new Blob([fromBase64(png)]));
  const perPx = ((mm_per_px ?? units_per_px) * picture.width) / PANEL_PX;
  return { caption, picture, scale: { perPx, unit: mm_per_px === null ? null : "mm" } };
}

export async function savePlaces({ query, marked, hits }: Similar, places: Place[]): Promise<void> {
  const panels = await Promise.all([
    panelOf([query, "Searched for"], marked?.thumbnail),
    ...places
      .slice(0, MOST_PANELS - 1)
      .map((it) =>
        panelOf(
          [`${hits.indexOf(it) + 1}. ${it.object}`, detailOf(it), rulingOf(it.decisions) ?? ""],
          it.thumbnail,
        ),
      ),
  ]);
  const legend =
    "Each is turned and sized as the query is, and a mirrored one is shown in a mirror. The marked part is in colour.";
  await saveFigure(
    { title: `Places like the one marked on ${query}`, panels, legend },
    `${query} alike`,
  );
}

export function saveTable({ query, hits }: Similar): void {
  const rows = hits.map(
    ({ object, score, center: [x, y, z], radius, scale, mirrored, decisions }, index) => ({
      query,
      rank: index + 1,
      object,
      score,
      decided: decisionsToText(decisions),
      x,
      y,
      z,
      radius,
      scale,
      mirrored,
    }),
  );
  saveCsv(rows, `${query} hits`);
}
