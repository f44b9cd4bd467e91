import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { call } from "./client";
import type { RecordInfo, Status } from "./types";

export function useStatus(everyMs = 30_000): UseQueryResult<Status> {
  return useQuery({
    queryKey: ["status"],
    queryFn: ({ signal }) => call("get", "/api/status", { signal }),
    refetchInterval: ({ state }) => (state.data ? everyMs : false),
    retryOnMount: false,
  });
}

export function useMayEdit(): boolean {
  const { data } = useStatus();
  return data !== undefined && data.role !== "read";
}

export function useRecord(
  collection: "objects" | "designs",
  id: string,
): UseQueryResult<RecordInfo> {
  return useQuery({
    queryKey: ["record", collection, id],
    queryFn: ({ signal }) => call("get", `/api/${collection}/{name}`, { name: id, signal }),
  });
}

/** The catalogue's columns that this user may see. */
export function useColumns(): string[] {
  const { data } = useQuery({
    queryKey: ["columns"],
    queryFn: ({ signal }) => call("get", "/api/catalog", { query: { limit: 1 }, signal }),
  });
  return data?.columns ?? [];
}
