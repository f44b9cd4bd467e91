import { cache } from "../api/cache";
import { decisionsToText } from "../api/decisions";
import type { Point } from "../api/types";
import { STATUSES } from "../components/MatchStatus";
import { MAX_PANELS, PANEL_PX, saveFigure, type Panel } from "../export/figure";
import { saveCsv } from "../export/files";
import { scaleBox, type Box } from "../viewer2d/geometry";
import {
  overlayBounds,
  paintOverlay,
  paintPattern,
  paintRegion,
  renderImage,
  type Painter,
} from "../viewer2d/painting";
import { patternQuery, type PatternImage, type Source } from "../viewer2d/PatternImage";
import { displayName, formatMetrics, type Candidate } from "./candidates";

interface PanelSpec {
  caption: string[];
  box: Box;
  paint: Painter;
}

const LEGEND =
  "The sherd's curves are blue where they lie on a ridge, orange where they do not, and brown where nothing is known.";

/** Renders all the panels at the same scale. */
function renderPanels(specs: PanelSpec[]): Panel[] {
  const longest = Math.max(...specs.flatMap(({ box }) => [box.width, box.height]));
  const pxPerMm = PANEL_PX / (1.02 * longest);
  return specs.map(({ caption, box, paint }) => ({
    caption,
    image: renderImage(paint, box, PANEL_PX, pxPerMm),
    scale: { perPx: 1 / pxPerMm, unit: "mm" },
  }));
}

function load(source: Source): Promise<PatternImage> {
  return cache.query(patternQuery(source));
}

async function patternPanel(
  source: Source,
  note: string,
  region: Point[] = [],
): Promise<PanelSpec> {
  const image = await load(source);
  const paint: Painter = (ctx) => {
    paintPattern(ctx, image);
    paintRegion(ctx, image, region);
  };
  return { caption: [displayName(source), note], box: scaleBox(image.box, 1.02), paint };
}

async function overlayPanel(
  candidate: Candidate,
  caption: string[],
  opacity: number,
): Promise<PanelSpec> {
  const { overlay } = candidate;
  const fixed = await load(candidate.fixed);
  const sherd = opacity > 0 ? await load(candidate.sherd) : undefined;
  return {
    caption,
    box: overlayBounds(fixed, overlay),
    paint: (ctx) => paintOverlay(ctx, { fixed, overlay, sherd, opacity, hasAgreement: !sherd }),
  };
}

export async function saveRanking(
  query: Source,
  region: Point[],
  candidates: Candidate[],
): Promise<void> {
  const best = candidates.slice(0, MAX_PANELS - 1).map((it, index) => {
    const detail = `${STATUSES[it.status].label}, score ${it.match.score.toFixed(2)}`;
    const caption = [`${index + 1}. ${displayName(it.found)}`, detail];
    return overlayPanel(it, it.match.pose.mirrored ? [...caption, "Mirrored"] : caption, 0);
  });
  const specs = await Promise.all([patternPanel(query, "Searched for", region), ...best]);
  const title = `The best ${best.length} for ${displayName(query)}`;
  await saveFigure({ title, panels: renderPanels(specs), legend: LEGEND }, `${query.id} best`);
}

export async function saveMatch(candidate: Candidate): Promise<void> {
  const { sherd, fixed, status, match } = candidate;
  const specs = await Promise.all([
    patternPanel(sherd, "Laid flat"),
    patternPanel(fixed, fixed.kind === "design" ? "As drawn" : "Laid flat"),
    overlayPanel(candidate, ["In place", `${sherd.id} on ${fixed.id}`], 1),
    overlayPanel(candidate, ["Agreement", `${sherd.id} on ${fixed.id}`], 0),
  ]);
  const title = `${sherd.id} and ${displayName(fixed)}: ${STATUSES[status].label}`;
  const legend = `${formatMetrics(match)}. ${LEGEND}`;
  await saveFigure({ title, panels: renderPanels(specs), legend }, `${sherd.id} on ${fixed.id}`);
}

export function saveTable(query: Source, candidates: Candidate[]): void {
  const rows = candidates.map(({ found, match, decisions }, index) => ({
    query: query.id,
    rank: index + 1,
    [found.kind]: found.id,
    score: match.score,
    verdict: match.verdict,
    decided: decisionsToText(decisions),
    chamfer_mm: match.chamfer_mm,
    overlap_mm2: match.overlap_mm2,
    ...match.pose,
    ...Object.fromEntries(
      Object.entries(match.catalog).map(([name, it]) => [`catalog.${name}`, it]),
    ),
  }));
  saveCsv(rows, `${query.id} hits`);
}
