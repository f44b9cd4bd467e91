import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { cache, COSTLY } from "./cache";
import type { JobProgress } from "./types";

export interface Search<T> {
  result: T | undefined;
  error: Error | null;
  isRunning: boolean;
  progress: JobProgress | undefined;
  cancel: () => void;
  start: () => void;
}

/**
 * A search that starts when its key changes, and is cancelled when nothing shows it any more.
 * Without `run` there is nothing to search for yet.
 */
export function useSearch<T>(
  key: unknown[],
  run: ((signal: AbortSignal, onProgress: (progress: JobProgress) => void) => Promise<T>) | null,
): Search<T> {
  const queryKey = ["search", ...key];
  const [progress, setProgress] = useState<JobProgress>();
  const query = useQuery({
    ...COSTLY,
    queryKey,
    enabled: run !== null,
    queryFn: ({ signal }) => {
      setProgress(undefined);
      return (run as NonNullable<typeof run>)(signal, setProgress);
    },
  });
  return {
    result: query.isError ? undefined : query.data,
    error: query.isFetching ? null : query.error,
    isRunning: query.isFetching,
    progress,
    cancel: () => void cache.cancelQueries({ queryKey }),
    start: () => void query.refetch(),
  };
}
