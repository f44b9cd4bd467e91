import {
  useInfiniteQuery,
  useQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
} from "@tanstack/react-query";
import { call } from "../api/client";
import type { Answer, Proposal } from "../api/types";

type Page = Answer<"get", "/api/proposals">;

interface Batch {
  proposals: Proposal[];
  /** How many came after these when they were read. */
  unread: number;
}

export type Batches = UseInfiniteQueryResult<InfiniteData<Batch>>;

export function keyOf({ object, design }: Proposal): string {
  return JSON.stringify([object, design]);
}

export function useProposalCount(): number {
  const { data } = useQuery({
    queryKey: ["proposals", "count"],
    queryFn: ({ signal }) => call("get", "/api/proposals", { query: { limit: 1 }, signal }),
  });
  return data?.total ?? 0;
}

/** The surest first. */
async function* pagesOf(where: string[], signal?: AbortSignal): AsyncGenerator<Page> {
  for (let offset: number | null = 0; offset !== null;) {
    const page: Page = await call("get", "/api/proposals", {
      query: { where, offset, limit: 1000 },
      signal,
    });
    yield page;
    offset = page.next;
  }
}

export async function allProposals(where: string[]): Promise<Proposal[]> {
  const all: Proposal[] = [];
  for await (const page of pagesOf(where)) all.push(...page.proposals);
  return all;
}

/** It starts from the top each time, since every decision moves the later ones to other offsets. */
async function batchAfter(
  known: Set<string>,
  where: string[],
  signal: AbortSignal,
): Promise<Batch> {
  for await (const page of pagesOf(where, signal)) {
    const proposals = page.proposals.filter((it) => !known.has(keyOf(it)));
    if (proposals.length > 0) return { proposals, unread: page.total - (page.next ?? page.total) };
  }
  return { proposals: [], unread: 0 };
}

/** The open proposals, the surest first, as far as they have been asked for. */
export function useBatches(where: string[]): Batches {
  return useInfiniteQuery({
    queryKey: ["proposals", "batches", where],
    queryFn: ({ pageParam, signal }) => batchAfter(pageParam, where, signal),
    initialPageParam: new Set<string>(),
    getNextPageParam: (last: Batch, all: Batch[]) =>
      last.unread > 0 ? new Set(all.flatMap((it) => it.proposals.map(keyOf))) : null,
    // The queue must not change under a finger that is about to press a key. It only grows.
    staleTime: "static",
    gcTime: 0,
  });
}
