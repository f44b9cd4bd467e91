// What has been asked is kept in memory alone, and briefly, so that a hold soon takes effect.

import { QueryCache, QueryClient } from "@tanstack/react-query";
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
    // The daemon may be on this machine, which needs no network.
    queries: { networkMode: "always", retry: false, staleTime: 30_000, gcTime: 120_000 },
    mutations: { networkMode: "always" },
  },
});

/** For what takes real work to ask again. */
export const COSTLY = { refetchOnWindowFocus: false, staleTime: 120_000 } as const;

export function refreshEverything(): Promise<void> {
  return cache.invalidateQueries();
}
