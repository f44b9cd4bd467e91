// The search with a sherd or a drawing, as its address describes it.

import { runJob } from "../api/client";
import { rulingOf } from "../api/deciding";
import { useSearch, type Search } from "../api/search";
import type { Answer, Decision, Laid, Match, Point, Progress } from "../api/types";
import { pointsFromText, useAddress } from "../app/address";
import { stored, type Source } from "../flat/flat";
import type { Standing } from "../parts/Standing";

type Result = Answer<"post", "/api/identify">;

export interface Candidate {
  found: Source;
  /** The query and what was found, as they lie. */
  sherd: Source;
  under: Source;
  match: Match;
  laid: Laid;
  decisions: Decision[];
  standing: Standing;
}

export interface Candidates {
  search: Search<Result>;
  candidates: Candidate[];
  /** The corners of what was marked, if anything is. */
  part: Point[];
  seeksDesigns: boolean;
  top: number;
}

export const MOST_HITS = 1000;

export function candidateOf(query: Source, match: Match, all: Decision[]): Candidate {
  const found = stored(
    match.design ? { kind: "design", id: match.design } : { kind: "sherd", id: match.object },
  );
  const [sherd, under] = query.kind === "design" ? [found, query] : [query, found];
  const decisions = all.filter((it) => [it.first, it.second].includes(found.key));
  const standing = rulingOf(decisions) ?? match.verdict;
  return { found, sherd, under, match, laid: match.laid as Laid, decisions, standing };
}

/** `decisions` are those that stand on the query. */
export function useCandidates(query: Source, decisions: Decision[]): Candidates {
  const { params } = useAddress();
  const seeksDesigns = query.kind === "sherd" && params.get("among") !== "sherds";
  const part = pointsFromText<Point>(params.get("part"), 2);
  const where = seeksDesigns ? [] : params.getAll("where");
  const mirror = params.has("mirror");
  const top = Math.min(MOST_HITS, Math.trunc(Number(params.get("top"))) || 10);

  const run = async (signal: AbortSignal, report: (it: Progress) => void): Promise<Result> => {
    const ask = (count: number, among: string[] = []): Promise<Result> => {
      const options = { top: count, mirror };
      const body = { subject: query.subject, region: part, where, among, options, laid: true };
      return runJob("post", seeksDesigns ? "/api/identify" : "/api/find", { body, signal }, report);
    };
    let result = await ask(top);
    // A common design is on many sherds, and the counts must have them all.
    for (let count = top; !seeksDesigns && count < MOST_HITS; result = await ask(count)) {
      const isLikely = (it: Match): boolean => it.verdict !== "none" || it.decisions.length > 0;
      if (result.hits.length < count || !result.hits.slice(-3).some(isLikely)) break;
      count = Math.min(MOST_HITS, 4 * count);
    }
    // What people have confirmed belongs in the list, however it scores.
    const listed = new Set(result.hits.map((it) => candidateOf(query, it, []).found.key));
    const missed = decisions
      .filter((it) => it.ruling === "confirmed")
      .map((it) => (it.first === query.key ? it.second : it.first))
      .filter((it) => it.startsWith(seeksDesigns ? "design:" : "object:") && !listed.has(it));
    if (missed.length === 0 || part.length > 0) return result;
    return { ...result, hits: [...result.hits, ...(await ask(missed.length, missed)).hits] };
  };
  const search = useSearch([query.key, seeksDesigns, part, where, mirror, top], run);
  const candidates = (search.result?.hits ?? []).map((it) => candidateOf(query, it, decisions));
  return { search, candidates, part, seeksDesigns, top };
}

export function nameOf({ kind, id }: Source): string {
  return kind === "design" ? `Design ${id}` : id;
}

export function figuresOf({ score, chamfer_mm, overlap_mm2, pose }: Match): string {
  const mirrored = pose.mirrored ? ", mirrored" : "";
  return `Score ${score.toFixed(2)}; ${(overlap_mm2 / 100).toFixed(0)} cm² overlap, curves ${chamfer_mm.toFixed(2)} mm apart, size ${(100 * pose.scale).toFixed(0)}%${mirrored}`;
}
