import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import type { Proposal } from "../api/types";

export function useProposalCount(): number {
  const { data } = useQuery({
    queryKey: ["proposals", "count"],
    queryFn: ({ signal }) => call("get", "/api/proposals", { query: { limit: 1 }, signal }),
  });
  return data?.total ?? 0;
}

/** The surest first. */
export async function allProposals(where: string[], signal: AbortSignal): Promise<Proposal[]> {
  const all: Proposal[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const query: { where: string[]; offset: number; limit: number } = {
      where,
      offset,
      limit: 1000,
    };
    const page = await call("get", "/api/proposals", { query, signal });
    all.push(...page.proposals);
    offset = page.next;
  }
  return all;
}
