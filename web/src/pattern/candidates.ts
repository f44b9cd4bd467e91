// The search with a sherd or a drawing, driven by the URL's parameters.

import { useEffect } from "react";
import { cache } from "../api/cache";
import { runJob } from "../api/client";
import { designRuling } from "../api/decisions";
import { useSearch, type Search } from "../api/search";
import type { ApiResult, Decision, FigureRequest, Match, Point, WarpedOverlay } from "../api/types";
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
  /** It was confirmed, but not where `overlay` lies. */
  isElsewhere: boolean;
  status: MatchStatus;
}

export interface Candidates {
  search: Search<Result>;
  candidates: Candidate[];
  /** The query region's polygon. Empty for the whole pattern. */
  region: Point[];
  seeksDesigns: boolean;
  top: number;
  /** Repeats the search, with a figure. */
  drawFigure: (figure: FigureRequest) => Promise<Result>;
}

export const MAX_HITS = 1000;

function isAtPose(decision: Decision, match: Match): boolean {
  return JSON.stringify(decision.pose) === JSON.stringify(match.pose);
}

/** The daemon shows a pair as it was confirmed, but only if that was before the search. */
function isUnknownTo(match: Match, decision: Decision): boolean {
  return match.decisions.every((it) => it.number !== decision.number);
}

export function toCandidate(query: Source, match: Match, all: Decision[]): Candidate {
  const found = storedSource(
    match.design ? { kind: "design", id: match.design } : { kind: "sherd", id: match.object },
  );
  const [sherd, fixed] = query.kind === "design" && !match.design ? [found, query] : [query, found];
  const decisions = all.filter((it) => [it.first, it.second].includes(found.key));
  const confirmed = decisions.filter((it) => it.ruling === "confirmed" && it.pose);
  const isElsewhere =
    confirmed.length > 0 &&
    confirmed.every((it) => !isAtPose(it, match)) &&
    (match.confirmed_elsewhere || confirmed.some((it) => isUnknownTo(match, it)));
  const status = isElsewhere ? match.verdict : (designRuling(decisions) ?? match.verdict);
  return {
    found,
    sherd,
    fixed,
    match,
    overlay: match.laid as WarpedOverlay,
    decisions,
    isElsewhere,
    status,
  };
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

  const path = seeksDesigns && isSherd ? "/api/identify" : "/api/find";
  const designs = seeksDesigns && !isSherd;
  // With `all`, the counts by site are complete, and no confirmed match is left out.
  const body = {
    subject: query.subject,
    region,
    where,
    options: { top, mirror },
    designs,
    all: true,
  };
  const search = useSearch(
    [query.key, seeksDesigns, region, where, mirror, top],
    (signal, report) => runJob("post", path, { body: { ...body, laid: true }, signal }, report),
  );
  const candidates = (search.result?.hits ?? []).map((it) => toCandidate(query, it, decisions));
  const isOutdated = candidates.some((it) => it.isElsewhere && !it.match.confirmed_elsewhere);
  useEffect(() => {
    if (isOutdated)
      void cache.refetchQueries({ queryKey: ["search"], type: "active" }, { cancelRefetch: false });
  }, [isOutdated]);
  const drawFigure = (figure: FigureRequest): Promise<Result> =>
    runJob("post", path, { body: { ...body, figure } });
  return { search, candidates, region, seeksDesigns, top, drawFigure };
}

export function displayName({ kind, id }: Source): string {
  return kind === "design" ? `Design ${id}` : id;
}

export function formatMetrics({ score, chamfer_mm, overlap_mm2, pose }: Match): string {
  const mirrored = pose.mirrored ? ", mirrored" : "";
  return `Score ${score.toFixed(2)}; ${(overlap_mm2 / 100).toFixed(0)} cm² overlap, curves ${chamfer_mm.toFixed(2)} mm apart, size ${(100 * pose.scale).toFixed(0)}%${mirrored}`;
}
