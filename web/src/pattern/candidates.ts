// The search with a sherd or a drawing, driven by the URL's parameters.

import { runJob } from "../api/client";
import { designRuling } from "../api/decisions";
import { useSearch, type Search } from "../api/search";
import type { ApiResult, Decision, JobProgress, Match, Point, WarpedOverlay } from "../api/types";
import { pointsFromText, useUrlState } from "../app/urlState";
import type { MatchStatus } from "../components/MatchStatus";
import { storedSource, type Source } from "../viewer2d/PatternImage";

type Result = ApiResult<"post", "/api/identify">;

export interface Candidate {
  found: Source;
  /** The same pair by role in the registration: `sherd` is warped onto `fixed`. */
  sherd: Source;
  fixed: Source;
  match: Match;
  overlay: WarpedOverlay;
  decisions: Decision[];
  status: MatchStatus;
}

export interface Candidates {
  search: Search<Result>;
  candidates: Candidate[];
  /** The query region's polygon. Empty for the whole pattern. */
  region: Point[];
  seeksDesigns: boolean;
  top: number;
}

export const MAX_HITS = 1000;

export function toCandidate(query: Source, match: Match, all: Decision[]): Candidate {
  const found = storedSource(
    match.design ? { kind: "design", id: match.design } : { kind: "sherd", id: match.object },
  );
  const [sherd, fixed] = query.kind === "design" && !match.design ? [found, query] : [query, found];
  const decisions = all.filter((it) => [it.first, it.second].includes(found.key));
  const status = designRuling(decisions) ?? match.verdict;
  return { found, sherd, fixed, match, overlay: match.laid as WarpedOverlay, decisions, status };
}

/** `decisions` are the current decisions on the query. */
export function useCandidates(query: Source, decisions: Decision[]): Candidates {
  const { params } = useUrlState();
  const isSherd = query.kind === "sherd";
  const seeksDesigns = (params.get("among") ?? (isSherd ? "designs" : "sherds")) !== "sherds";
  const region = pointsFromText<Point>(params.get("part"), 2);
  const where = seeksDesigns ? [] : params.getAll("where");
  const mirror = params.has("mirror");
  const top = Math.min(MAX_HITS, Math.trunc(Number(params.get("top"))) || 10);

  const run = async (signal: AbortSignal, report: (it: JobProgress) => void): Promise<Result> => {
    const request = (count: number, among: string[] = []): Promise<Result> => {
      const options = { top: count, mirror };
      const designs = seeksDesigns && !isSherd;
      const body = { subject: query.subject, region, where, among, options, designs, laid: true };
      return runJob(
        "post",
        seeksDesigns && isSherd ? "/api/identify" : "/api/find",
        { body, signal },
        report,
      );
    };
    let result = await request(top);
    // Ask for more until the last hits are non-matches, so that the counts by site are complete.
    for (let count = top; !seeksDesigns && count < MAX_HITS; result = await request(count)) {
      const isLikely = (it: Match): boolean => it.verdict !== "none" || it.decisions.length > 0;
      if (result.hits.length < count || !result.hits.slice(-3).some(isLikely)) break;
      count = Math.min(MAX_HITS, 4 * count);
    }
    // Confirmed matches are listed whatever their score.
    const listed = new Set(result.hits.map((it) => toCandidate(query, it, []).found.key));
    const missed = decisions
      .filter((it) => it.ruling === "confirmed")
      .map((it) => (it.first === query.key ? it.second : it.first))
      .filter((it) => it.startsWith(seeksDesigns ? "design:" : "object:") && !listed.has(it));
    if (missed.length === 0 || region.length > 0) return result;
    return { ...result, hits: [...result.hits, ...(await request(missed.length, missed)).hits] };
  };
  const search = useSearch([query.key, seeksDesigns, region, where, mirror, top], run);
  const candidates = (search.result?.hits ?? []).map((it) => toCandidate(query, it, decisions));
  return { search, candidates, region, seeksDesigns, top };
}

export function displayName({ kind, id }: Source): string {
  return kind === "design" ? `Design ${id}` : id;
}

export function formatMetrics({ score, chamfer_mm, overlap_mm2, pose }: Match): string {
  const mirrored = pose.mirrored ? ", mirrored" : "";
  return `Score ${score.toFixed(2)}; ${(overlap_mm2 / 100).toFixed(0)} cm² overlap, curves ${chamfer_mm.toFixed(2)} mm apart, size ${(100 * pose.scale).toFixed(0)}%${mirrored}`;
}
