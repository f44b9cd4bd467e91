import { noop, useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { cache, COSTLY, type QueryOf } from "../api/cache";
import { call } from "../api/client";
import { decide } from "../api/decisions";
import { fullName, type Decision, type Proposal } from "../api/types";
import { comparisonQuery, type Compared } from "../compare/comparison";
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
}

export interface Queue {
  /** The remaining proposals, starting with the one on screen. */
  waiting: Proposal[];
  /** The number of proposals not yet fetched. */
  unread: number;
  steps: Step[];
  evidence: UseQueryResult<Evidence>;
  error: Error | null;
  act: (action: Action) => void;
  undo: () => void;
  revisitSkipped: () => void;
}

function endpoints(proposal: Proposal): { first: string; second: string } {
  return { first: `object:${proposal.object}`, second: fullName(targetOf(proposal)) };
}

/** Checked before each change: the queue is never refetched, and others may be reviewing. */
async function fetchDecisions(proposal: Proposal): Promise<Decision[]> {
  const { decisions } = await call("get", "/api/objects/{name}", { name: proposal.object });
  return decisions.filter((it) => [it.first, it.second].includes(endpoints(proposal).second));
}

async function recordDecision(
  proposal: Proposal,
  ruling: "confirmed" | "rejected",
  { candidate, casts }: Evidence,
): Promise<Step> {
  if ((await fetchDecisions(proposal)).length > 0) return { proposal, action: "overtaken" };
  const { relation, pose } = proposal;
  const placed = casts
    ? { transform: casts.result.transform }
    : { pose: candidate?.match.pose ?? pose };
  const { number } = await decide({ ...endpoints(proposal), ruling, relation, ...placed });
  return { proposal, action: ruling, number };
}

async function withdraw({ proposal, number }: Step): Promise<void> {
  if (number === undefined) return;
  const decisions = await fetchDecisions(proposal);
  if (decisions.some((it) => it.number !== number))
    throw new Error(
      `somebody has decided on ${proposal.object} since; open it to see what they say`,
    );
  if (decisions.length > 0) await decide({ ...endpoints(proposal), ruling: "withdrawn" });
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
      const [match] = (await call("post", path, { body, signal })).hits;
      const target = storedSource(targetOf(proposal));
      await Promise.all([sherd, target].map((it) => cache.query(patternQuery(it))));
      // Keep the proposal's verdict: one computed against a single design would be overconfident.
      return {
        candidate: match && toCandidate(sherd, { ...match, verdict: proposal.verdict }, []),
      };
    },
  };
}

export function useQueue(batches: Batches, mayEdit: boolean): Queue {
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = batches;
  const proposals = data?.pages.flatMap((it) => it.proposals) ?? [];
  const [steps, setSteps] = useState<Step[]>([]);
  const [undone, setUndone] = useState<Proposal[]>([]);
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
    });
  };
  const undo = (): void => {
    const last = steps.at(-1);
    if (!last) return;
    runOnce(async () => {
      await withdraw(last);
      setSteps((before) => before.filter((it) => it !== last));
      setUndone((before) => [last.proposal, ...before]);
    });
  };
  return {
    waiting,
    unread: data?.pages.at(-1)?.unread ?? 0,
    steps,
    evidence,
    error: change.error,
    act,
    undo,
    revisitSkipped: () => setSteps(steps.filter((it) => it.action !== "skipped")),
  };
}
