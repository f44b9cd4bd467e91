import {
  useInfiniteQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
} from "@tanstack/react-query";
import { call } from "../api/client";
import { useGet } from "../api/queries";
import type { ApiResult, Proposal, Query } from "../api/types";

type Page = ApiResult<"get", "/api/proposals">;

interface Batch {
  proposals: Proposal[];
  /** The number of later proposals at the time this batch was fetched. */
  unread: number;
}

export type Batches = UseInfiniteQueryResult<InfiniteData<Batch>>;

export function proposalKey({ object, design }: Proposal): string {
  return JSON.stringify([object, design]);
}

export function useProposalCount(): number {
  return useGet(["proposals", "count"], "/api/proposals", { query: { limit: 1 } }).data?.total ?? 0;
}

/** The most confident first. */
async function* fetchPages(where: string[], signal?: AbortSignal): AsyncGenerator<Page> {
  for (let offset: number | null = 0; offset !== null;) {
    const query: Query<"get", "/api/proposals"> = { where, offset, limit: 1000 };
    const page: Page = await call("get", "/api/proposals", { query, signal });
    yield page;
    offset = page.next;
  }
}

export async function allProposals(where: string[]): Promise<Proposal[]> {
  const all: Proposal[] = [];
  for await (const page of fetchPages(where)) all.push(...page.proposals);
  return all;
}

/** Pages from the start each time, since every decision shifts the offsets of later proposals. */
async function fetchNextBatch(
  known: Set<string>,
  where: string[],
  signal: AbortSignal,
): Promise<Batch> {
  for await (const page of fetchPages(where, signal)) {
    const proposals = page.proposals.filter((it) => !known.has(proposalKey(it)));
    if (proposals.length > 0) return { proposals, unread: page.total - (page.next ?? page.total) };
  }
  return { proposals: [], unread: 0 };
}

/** The open proposals, the most confident first, loaded on demand. */
export function useBatches(where: string[]): Batches {
  return useInfiniteQuery({
    queryKey: ["proposals", "batches", where],
    queryFn: ({ pageParam, signal }) => fetchNextBatch(pageParam, where, signal),
    initialPageParam: new Set<string>(),
    getNextPageParam: (last: Batch, all: Batch[]) =>
      last.unread > 0 ? new Set(all.flatMap((it) => it.proposals.map(proposalKey))) : null,
    // Never refetch: the queue must not reorder just as the reviewer presses a key.
    staleTime: "static",
    gcTime: 0,
  });
}
