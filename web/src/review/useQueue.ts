import {
  noop,
  queryOptions,
  useMutation,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { cache, COSTLY } from "../api/cache";
import { call } from "../api/client";
import { decide } from "../api/deciding";
import type { Decision, Proposal } from "../api/types";
import { flatOf, stored } from "../flat/flat";
import { candidateOf, type Candidate } from "../pattern/candidates";
import { keyOf, type Batches } from "./proposals";

/** So many are listed, and more are read when fewer wait. */
export const MOST_LISTED = 50;

export type Action = "confirmed" | "rejected" | "skipped";

export interface Step {
  proposal: Proposal;
  /** It is `overtaken` if somebody else had decided meanwhile. */
  action: Action | "overtaken";
  /** Of the decision, if one was made. */
  number?: number;
}

export interface Queue {
  /** Those that have not been dealt with, starting with the one that is shown. */
  waiting: Proposal[];
  /** How many more come after them. */
  unread: number;
  steps: Step[];
  /** Null if the two no longer fit at all. */
  evidence: UseQueryResult<Candidate | null>;
  error: Error | null;
  act: (action: Action) => void;
  undo: () => void;
  revisitSkipped: () => void;
}

function endsOf({ object, design }: Proposal): { first: string; second: string } {
  return { first: `object:${object}`, second: `design:${design}` };
}

/** Each proposal is read once, and a colleague may be going through them too. */
async function standingOn(proposal: Proposal): Promise<Decision[]> {
  const { decisions } = await call("get", "/api/objects/{name}", { name: proposal.object });
  return decisions.filter((it) => it.second === endsOf(proposal).second);
}

async function rule(
  proposal: Proposal,
  ruling: "confirmed" | "rejected",
  pose: Proposal["pose"],
): Promise<Step> {
  if ((await standingOn(proposal)).length > 0) return { proposal, action: "overtaken" };
  const { number } = await decide({ ...endsOf(proposal), ruling, pose });
  return { proposal, action: ruling, number };
}

async function takeBack({ proposal, number }: Step): Promise<void> {
  if (number === undefined) return;
  const standing = await standingOn(proposal);
  if (standing.some((it) => it.number !== number))
    throw new Error(
      `somebody has decided on ${proposal.object} since; open that sherd to see what they say`,
    );
  if (standing.length > 0) await decide({ ...endsOf(proposal), ruling: "withdrawn" });
}

function evidenceOf(
  proposal: Proposal | undefined,
): UseQueryOptions<Candidate | null, Error, Candidate | null, string[]> {
  return queryOptions({
    ...COSTLY,
    queryKey: ["evidence", proposal ? keyOf(proposal) : ""],
    queryFn: async ({ signal }) => {
      if (!proposal) return null;
      const sherd = stored({ kind: "sherd", id: proposal.object });
      const body = { subject: sherd.subject, among: [endsOf(proposal).second], laid: true };
      const [match] = (await call("post", "/api/identify", { body, signal })).hits;
      const design = stored({ kind: "design", id: proposal.design });
      await Promise.all([sherd, design].map((it) => cache.query(flatOf(it))));
      // Among one design alone, the verdict would be surer than it was among them all.
      return match ? candidateOf(sherd, { ...match, verdict: proposal.verdict }, []) : null;
    },
  });
}

export function useQueue(batches: Batches, mayEdit: boolean): Queue {
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = batches;
  const proposals = data?.pages.flatMap((it) => it.proposals) ?? [];
  const [steps, setSteps] = useState<Step[]>([]);
  const [undone, setUndone] = useState<Proposal[]>([]);
  const all = new Map([...undone, ...proposals].map((it) => [keyOf(it), it]));
  for (const { proposal } of steps) all.delete(keyOf(proposal));
  const waiting = [...all.values()];
  const wantsMore = hasNextPage && waiting.length < MOST_LISTED && !isFetching && !isError;
  useEffect(() => {
    if (wantsMore) void fetchNextPage({ cancelRefetch: false });
  });
  const [current, next] = waiting;
  const evidence = useQuery(evidenceOf(current));
  // If it fails, it is tried again and reported when its turn comes.
  useEffect(() => void cache.query(evidenceOf(next)).catch(noop), [next]);

  // Keys can come faster than the page is drawn. One counts only if it was meant for the last step.
  const spent = useRef<Step[]>(undefined);
  const change = useMutation({
    mutationFn: (work: () => Promise<void>) => work(),
    onError: () => (spent.current = undefined),
  });
  const inTurn = (work: () => Promise<void>): void => {
    if (spent.current === steps) return;
    spent.current = steps;
    change.mutate(work);
  };
  const act = (action: Action): void => {
    // Nobody decides on what they have not been shown.
    if (!current || (action !== "skipped" && (!mayEdit || !evidence.isSuccess))) return;
    inTurn(async () => {
      const pose = evidence.data?.match.pose ?? current.pose;
      const step =
        action === "skipped" ? { proposal: current, action } : await rule(current, action, pose);
      setSteps((before) => [...before, step]);
    });
  };
  const undo = (): void => {
    const last = steps.at(-1);
    if (!last) return;
    inTurn(async () => {
      await takeBack(last);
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
