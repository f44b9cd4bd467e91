// Responses are cached in memory only, and briefly, so that a hold soon takes effect.

import { QueryCache, QueryClient, type UseQueryOptions } from "@tanstack/react-query";
import { ApiError } from "./client";

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, query) {
      // A token that was revoked meanwhile leads back to signing in.
      if (error instanceof ApiError && error.status === 401 && query.queryKey[0] !== "status")
        void cache.invalidateQueries({ queryKey: ["status"] });
    },
  }),
  defaultOptions: {
    // The daemon may be local, so send requests even when the browser is offline.
    queries: { networkMode: "always", retry: false, staleTime: 30_000, gcTime: 120_000 },
    mutations: { networkMode: "always" },
  },
});

export type QueryOf<T> = UseQueryOptions<T, Error, T, string[]>;

/** Options for queries that are expensive to repeat. */
export const COSTLY = { refetchOnWindowFocus: false, staleTime: 120_000 } as const;

export function refreshEverything(): Promise<void> {
  return cache.invalidateQueries();
}

/** After an id has gone, as the page that shows it is about to: nothing of it is shown again. */
export function forgetEverything(): void {
  cache.removeQueries({ type: "inactive", predicate: (it) => it.queryKey[0] !== "new drawing" });
  void cache.invalidateQueries({ refetchType: "none" });
  for (const queryKey of [["status"], ["proposals", "count"]])
    void cache.refetchQueries({ queryKey });
}
