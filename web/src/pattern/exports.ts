import { cache } from "../api/cache";
import { decisionsToText } from "../api/deciding";
import type { Point } from "../api/types";
import { MOST_PANELS, PANEL_PX, saveFigure, type Panel } from "../export/figure";
import { saveCsv } from "../export/files";
import { flatOf, type Flat, type Source } from "../flat/flat";
import { boxAround, cornersOf, grown, type Box } from "../flat/geometry";
import { paintFlat, paintOverlay, paintPart, picture, type Painter } from "../flat/painting";
import { STANDINGS } from "../parts/Standing";
import { figuresOf, nameOf, type Candidate } from "./candidates";

interface Sketch {
  caption: string[];
  box: Box;
  paint: Painter;
}

const LEGEND =
  "The sherd's curves are blue where they lie on a ridge, orange where they do not, and brown where nothing is known.";

/** All at one scale, as a plate's pictures should be. */
function panelsOf(sketches: Sketch[]): Panel[] {
  const longest = Math.max(...sketches.flatMap(({ box }) => [box.width, box.height]));
  const pxPerMm = PANEL_PX / (1.02 * longest);
  return sketches.map(({ caption, box, paint }) => ({
    caption,
    picture: picture(paint, box, PANEL_PX, pxPerMm),
    scale: { perPx: 1 / pxPerMm, unit: "mm" },
  }));
}

function load(source: Source): Promise<Flat> {
  return cache.query(flatOf(source));
}

async function plain(source: Source, note: string, part: Point[] = []): Promise<Sketch> {
  const flat = await load(source);
  const paint: Painter = (easel) => {
    paintFlat(easel, flat);
    paintPart(easel, flat, part);
  };
  return { caption: [nameOf(source), note], box: grown(flat.box, 1.02), paint };
}

async function overlaid(candidate: Candidate, caption: string[], opacity: number): Promise<Sketch> {
  const { laid } = candidate;
  const under = await load(candidate.under);
  const sherd = opacity > 0 ? await load(candidate.sherd) : undefined;
  return {
    caption,
    box: boxAround([...cornersOf(under.box), ...laid.outline.flat()]),
    paint: (easel) => paintOverlay(easel, { under, laid, sherd, opacity, hasAgreement: !sherd }),
  };
}

export async function saveRanking(
  query: Source,
  part: Point[],
  candidates: Candidate[],
): Promise<void> {
  const best = candidates.slice(0, MOST_PANELS - 1).map((it, index) => {
    const detail = `${STANDINGS[it.standing].label}, score ${it.match.score.toFixed(2)}`;
    const caption = [`${index + 1}. ${nameOf(it.found)}`, detail];
    return overlaid(it, it.match.pose.mirrored ? [...caption, "Mirrored"] : caption, 0);
  });
  const panels = panelsOf(await Promise.all([plain(query, "Searched for", part), ...best]));
  const title = `The best ${best.length} for ${nameOf(query)}`;
  await saveFigure({ title, panels, legend: LEGEND }, `${query.id} best`);
}

export async function saveMatch(candidate: Candidate): Promise<void> {
  const { sherd, under, standing, match } = candidate;
  const sketches = await Promise.all([
    plain(sherd, "Laid flat"),
    plain(under, under.kind === "design" ? "As drawn" : "Laid flat"),
    overlaid(candidate, ["In place", `${sherd.id} on ${under.id}`], 1),
    overlaid(candidate, ["Agreement", `${sherd.id} on ${under.id}`], 0),
  ]);
  const title = `${sherd.id} and ${nameOf(under)}: ${STANDINGS[standing].label}`;
  const figure = { title, panels: panelsOf(sketches), legend: `${figuresOf(match)}. ${LEGEND}` };
  await saveFigure(figure, `${sherd.id} on ${under.id}`);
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
