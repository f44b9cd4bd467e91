import { useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import { call, type Request } from "./client";
import type { ApiResult, Path, RecordInfo, Status } from "./types";

/** A cached GET request. `queryKey` must hold whatever varies in `request`. */
export function useGet<P extends Path<"get">>(
  queryKey: unknown[],
  path: P,
  request: Request<"get", P> = {},
  options: Partial<UseQueryOptions<ApiResult<"get", P>>> = {},
): UseQueryResult<ApiResult<"get", P>> {
  return useQuery({
    ...options,
    queryKey,
    queryFn: ({ signal }) => call("get", path, { ...request, signal }),
  });
}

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
  return useGet(["record", collection, id], `/api/${collection}/{name}`, { name: id });
}

/** The catalogue's columns that this user may see. */
export function useColumns(): string[] {
  return useGet(["columns"], "/api/catalog", { query: { limit: 1 } }).data?.columns ?? [];
}
