import {
  useInfiniteQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
} from "@tanstack/react-query";
import { call } from "../api/client";
import { useGet } from "../api/queries";
import type { ApiResult, Kind, Proposal, Query } from "../api/types";

type Page = ApiResult<"get", "/api/proposals">;

interface Batch {
  proposals: Proposal[];
  /** The number of later proposals at the time this batch was fetched. */
  unread: number;
}

export type Batches = UseInfiniteQueryResult<InfiniteData<Batch>>;

/** Which proposals to list. */
export interface Selection {
  where: string[];
  /** Those between two sherds, rather than those of designs and of casts. */
  links: boolean;
}

export function proposalKey({ object, design, other }: Proposal): string {
  return JSON.stringify([object, design, other]);
}

/** Whether it says that two reliefs are from one mould. */
export function isOfCasts({ relation }: Proposal): boolean {
  return relation === "mould";
}

/** What the object is proposed to match. */
export function targetOf(proposal: Proposal): { kind: Kind; id: string } {
  const { design, other } = proposal;
  if (!other) return { kind: "design", id: design };
  return { kind: isOfCasts(proposal) ? "relief" : "sherd", id: other };
}

export function describePair({ object, design, other }: Proposal): string {
  return `${object} and ${other || `design ${design}`}`;
}

export function useProposalCount(refetchInterval?: number): number {
  return (
    useGet(["proposals", "count"], "/api/proposals", { query: { limit: 1 } }, { refetchInterval })
      .data?.total ?? 0
  );
}

/** The most confident first. */
async function* fetchPages(selection: Selection, signal?: AbortSignal): AsyncGenerator<Page> {
  for (let offset: number | null = 0; offset !== null;) {
    const query: Query<"get", "/api/proposals"> = { ...selection, offset, limit: 1000 };
    const page: Page = await call("get", "/api/proposals", { query, signal });
    yield page;
    offset = page.next;
  }
}

export async function allProposals(selection: Selection): Promise<Proposal[]> {
  const all: Proposal[] = [];
  for await (const page of fetchPages(selection)) all.push(...page.proposals);
  return all;
}

/** Pages from the start each time, since every decision shifts the offsets of later proposals. */
async function fetchNextBatch(
  known: Set<string>,
  selection: Selection,
  signal: AbortSignal,
): Promise<Batch> {
  for await (const page of fetchPages(selection, signal)) {
    const proposals = page.proposals.filter((it) => !known.has(proposalKey(it)));
    if (proposals.length > 0) return { proposals, unread: page.total - (page.next ?? page.total) };
  }
  return { proposals: [], unread: 0 };
}

/** The open proposals, the most confident first, loaded on demand. */
export function useBatches(selection: Selection): Batches {
  return useInfiniteQuery({
    queryKey: ["proposals", "batches", selection],
    queryFn: ({ pageParam, signal }) => fetchNextBatch(pageParam, selection, signal),
    initialPageParam: new Set<string>(),
    getNextPageParam: (last: Batch, all: Batch[]) =>
      last.unread > 0 ? new Set(all.flatMap((it) => it.proposals.map(proposalKey))) : null,
    // Never refetch: the queue must not reorder just as the reviewer presses a key.
    staleTime: "static",
    gcTime: 0,
  });
}
