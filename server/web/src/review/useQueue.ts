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
import type { Proposal } from "../api/types";
import { stored } from "../flat/flat";
import { candidateOf, type Candidate } from "../pattern/candidates";

export type Action = "confirmed" | "rejected" | "skipped";

export interface Step {
  proposal: Proposal;
  action: Action;
}

export interface Queue {
  /** Those that have not been dealt with, starting with the one that is shown. */
  waiting: Proposal[];
  steps: Step[];
  /** Null if the two no longer fit at all. */
  evidence: UseQueryResult<Candidate | null>;
  error: Error | null;
  act: (action: Action) => void;
  undo: () => void;
  revisitSkipped: () => void;
}

export function keyOf({ object, design }: Proposal): string {
  return JSON.stringify([object, design]);
}

function endsOf({ object, design }: Proposal): { first: string; second: string } {
  return { first: `object:${object}`, second: `design:${design}` };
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
      // Among one design alone, the verdict would be surer than it was among them all.
      return match ? candidateOf(sherd, { ...match, verdict: proposal.verdict }, []) : null;
    },
  });
}

export function useQueue(proposals: Proposal[], mayEdit: boolean): Queue {
  const [steps, setSteps] = useState<Step[]>([]);
  const [undone, setUndone] = useState<Proposal[]>([]);
  const all = new Map([...undone, ...proposals].map((it) => [keyOf(it), it]));
  for (const { proposal } of steps) all.delete(keyOf(proposal));
  const waiting = [...all.values()];
  const [current, next] = waiting;
  const evidence = useQuery(evidenceOf(current));
  // If it fails, it is tried again and reported when its turn comes.
  useEffect(() => void cache.query(evidenceOf(next)).catch(noop), [next]);

  // Keys can come faster than the page is drawn, so this is no state.
  const isBusy = useRef(false);
  const change = useMutation({
    mutationFn: (work: () => Promise<void>) => work(),
    onSettled: () => (isBusy.current = false),
  });
  const inTurn = (work: () => Promise<void>): void => {
    if (isBusy.current) return;
    isBusy.current = true;
    change.mutate(work);
  };
  const act = (action: Action): void => {
    // Nobody decides on what they have not been shown.
    if (!current || (action !== "skipped" && (!mayEdit || !evidence.isSuccess))) return;
    inTurn(async () => {
      const pose = evidence.data?.match.pose ?? current.pose;
      if (action !== "skipped") await decide({ ...endsOf(current), ruling: action, pose });
      setSteps((before) => [...before, { proposal: current, action }]);
    });
  };
  const undo = (): void => {
    const last = steps.at(-1);
    if (!last) return;
    inTurn(async () => {
      if (last.action !== "skipped")
        await decide({ ...endsOf(last.proposal), ruling: "withdrawn" });
      setSteps((before) => before.filter((it) => it !== last));
      setUndone((before) => [last.proposal, ...before]);
    });
  };
  return {
    waiting,
    steps,
    evidence,
    error: change.error,
    act,
    undo,
    revisitSkipped: () => setSteps(steps.filter((it) => it.action !== "skipped")),
  };
}
