import { decisionsToText } from "../api/decisions";
import { catalogCells, saveCsv } from "../export/files";
import type { Source } from "../viewer2d/PatternImage";
import type { Candidate } from "./candidates";

export function saveTable(query: Source, candidates: Candidate[], madeWith: object): void {
  const rows = candidates.map(({ found, match, decisions, isElsewhere }) => ({
    query: query.id,
    rank: match.rank,
    [found.kind]: found.id,
    score: match.score,
    verdict: match.verdict,
    decided: decisionsToText(decisions) + (isElsewhere ? " (at another pose)" : ""),
    chamfer_mm: match.chamfer_mm,
    overlap_mm2: match.overlap_mm2,
    ...match.pose,
    beyond_top: match.beyond_top,
    made_with: JSON.stringify(madeWith),
    ...catalogCells(match.catalog),
  }));
  saveCsv(rows, `${query.id} hits`);
}
