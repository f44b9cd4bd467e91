import { noop, useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { cache, COSTLY, type QueryOf } from "../api/cache";
import { ApiError, call, runJob } from "../api/client";
import { decide } from "../api/decisions";
import { fullName, type Proposal } from "../api/types";
import { comparisonQuery, type Compared } from "../compare/comparison";
import type { DrawFigure } from "../export/FigureDialog";
import { toCandidate, type Candidate } from "../pattern/candidates";
import { patternQuery, storedSource } from "../viewer2d/PatternImage";
import { isOfCasts, proposalKey, targetOf, type Batches } from "./proposals";

/** The length of the visible queue. More are fetched when fewer remain. */
export const MAX_LISTED = 50;

export type Action = "confirmed" | "rejected" | "skipped";

export interface Step {
  proposal: Proposal;
  /** It is `overtaken` if somebody else had decided meanwhile. */
  action: Action | "overtaken";
  /** The decision's number, if one was made. */
  number?: number;
}

/** It has neither if a sherd no longer fits at all. */
export interface Evidence {
  candidate?: Candidate;
  casts?: Compared;
  /** Those of the search, which a decision records. */
  options?: Record<string, string>;
}

export interface Queue {
  /** The remaining proposals, starting with the one on screen. */
  waiting: Proposal[];
  /** The number of proposals not yet fetched. */
  unread: number;
  steps: Step[];
  /** The step that was just undone, until the next is taken. */
  undid: Step | undefined;
  evidence: UseQueryResult<Evidence>;
  error: Error | null;
  act: (action: Action) => void;
  undo: () => void;
  revisitSkipped: () => void;
}

function endpoints(proposal: Proposal): { first: string; second: string } {
  return { first: `object:${proposal.object}`, second: fullName(targetOf(proposal)) };
}

function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.kind === "conflict";
}

/** The queue is never refetched, and others may be reviewing, so it may have been decided on. */
async function recordDecision(
  proposal: Proposal,
  ruling: "confirmed" | "rejected",
  { candidate, casts, options }: Evidence,
): Promise<Step> {
  const { relation, pose } = proposal;
  const placed = casts
    ? { transform: casts.result.transform }
    : { pose: candidate?.match.pose ?? pose };
  try {
    const { number } = await decide({
      ...endpoints(proposal),
      ruling,
      relation,
      ...placed,
      options,
      seen: [],
    });
    return { proposal, action: ruling, number };
  } catch (error) {
    if (isConflict(error)) return { proposal, action: "overtaken" };
    throw error;
  }
}

async function withdraw({ proposal, number }: Step): Promise<void> {
  if (number === undefined) return;
  const { first, second } = endpoints(proposal);
  const { decisions } = await call("get", "/api/objects/{name}", { name: proposal.object });
  if (decisions.some((it) => [it.first, it.second].includes(second)))
    await decide({ first, second, ruling: "withdrawn", seen: [number] });
}

/** With a figure of the pair. */
export function drawProposal(proposal: Proposal): DrawFigure {
  const { first, second } = endpoints(proposal);
  return (page) => {
    if (isOfCasts(proposal))
      return runJob("post", "/api/compare", {
        body: { first: { name: first }, second: { name: second }, figure: { page } },
      });
    const figure = { layout: "pair", hit: targetOf(proposal).id, page } as const;
    return runJob("post", proposal.other ? "/api/find" : "/api/identify", {
      body: { subject: { name: first }, figure },
    });
  };
}

function evidenceQuery(proposal: Proposal | undefined): QueryOf<Evidence> {
  return {
    ...COSTLY,
    queryKey: ["evidence", proposal ? proposalKey(proposal) : ""],
    queryFn: async ({ signal }) => {
      if (!proposal) return {};
      const { first, second } = endpoints(proposal);
      if (isOfCasts(proposal))
        return { casts: await cache.query(comparisonQuery({ name: first }, { name: second })) };
      const sherd = storedSource({ kind: "sherd", id: proposal.object });
      const body = { subject: sherd.subject, among: [second], laid: true };
      const path = proposal.other ? "/api/find" : "/api/identify";
      const { hits, made_with } = await call("post", path, { body, signal });
      const [match] = hits;
      const target = storedSource(targetOf(proposal));
      await Promise.all([sherd, target].map((it) => cache.query(patternQuery(it))));
      // Keep the proposal's verdict: one computed against a single design would be overconfident.
      return {
        candidate: match && toCandidate(sherd, { ...match, verdict: proposal.verdict }, []),
        options: made_with.options,
      };
    },
  };
}

export function useQueue(batches: Batches, mayEdit: boolean): Queue {
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = batches;
  const proposals = data?.pages.flatMap((it) => it.proposals) ?? [];
  const [steps, setSteps] = useState<Step[]>([]);
  const [undone, setUndone] = useState<Proposal[]>([]);
  const [undid, setUndid] = useState<Step>();
  const all = new Map([...undone, ...proposals].map((it) => [proposalKey(it), it]));
  for (const { proposal } of steps) all.delete(proposalKey(proposal));
  const waiting = [...all.values()];
  const wantsMore = hasNextPage && waiting.length < MAX_LISTED && !isFetching && !isError;
  useEffect(() => {
    if (wantsMore) void fetchNextPage({ cancelRefetch: false });
  });
  const [current, next] = waiting;
  const evidence = useQuery(evidenceQuery(current));
  // Prefetch. A failure is retried and reported when that proposal is shown.
  useEffect(() => void cache.query(evidenceQuery(next)).catch(noop), [next]);

  // Key presses can outpace rendering, so allow one action for each rendered value of `steps`.
  const handled = useRef<Step[]>(undefined);
  const change = useMutation({
    mutationFn: (work: () => Promise<void>) => work(),
    onError: () => (handled.current = undefined),
  });
  const runOnce = (work: () => Promise<void>): void => {
    if (handled.current === steps) return;
    handled.current = steps;
    change.mutate(work);
  };
  const act = (action: Action): void => {
    // Allow a decision only once the evidence has loaded.
    if (!current || (action !== "skipped" && (!mayEdit || !evidence.isSuccess))) return;
    runOnce(async () => {
      const step =
        action === "skipped"
          ? { proposal: current, action }
          : await recordDecision(current, action, evidence.data ?? {});
      setSteps((before) => [...before, step]);
      setUndid(undefined);
    });
  };
  const undo = (): void => {
    const last = steps.at(-1);
    if (!last) return;
    runOnce(async () => {
      await withdraw(last);
      setSteps((before) => before.filter((it) => it !== last));
      setUndone((before) => [last.proposal, ...before]);
      setUndid(last);
    });
  };
  return {
    waiting,
    unread: data?.pages.at(-1)?.unread ?? 0,
    steps,
    undid,
    evidence,
    error: change.error,
    act,
    undo,
    revisitSkipped: () => setSteps(steps.filter((it) => it.action !== "skipped")),
  };
}
