import { useMutation, useQuery } from "@tanstack/react-query";
import { cache, refreshEverything } from "../api/cache";
import { ApiError, call, runJob } from "../api/client";
import type { JobProgress } from "../api/types";

export interface Reindex {
  job: JobProgress | undefined;
  error: Error | null;
  start: () => void;
  cancel: () => void;
}

/** A reindex outlives the page, so its progress is read from the daemon's list of jobs. */
export function useReindex(): Reindex {
  const queryKey = ["jobs"];
  const { data } = useQuery({
    queryKey,
    queryFn: ({ signal }) => call("get", "/api/jobs", { signal }),
    refetchInterval: 1000,
    staleTime: 0,
  });
  const job = data?.jobs.find((it) => it.operation === "reindex" && it.state === "running");
  const starting = useMutation({
    mutationFn: () => runJob("post", "/api/reindex", {}),
    onSettled: refreshEverything,
  });
  const cancelling = useMutation({
    mutationFn: (name: string) => call("delete", "/api/jobs/{id}", { name }),
    onSettled: () => cache.invalidateQueries({ queryKey }),
  });
  const wasCancelled = starting.error instanceof ApiError && starting.error.kind === "cancelled";
  return {
    job: job ?? (starting.isPending ? { stage: "", done: 0, total: 0 } : undefined),
    error: wasCancelled ? null : (starting.error ?? cancelling.error),
    start: () => starting.mutate(),
    cancel: () => job && cancelling.mutate(job.id),
  };
}
