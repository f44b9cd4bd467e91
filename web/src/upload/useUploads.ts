import { useWindowEvent } from "@mantine/hooks";
import pLimit from "p-limit";
import { useState } from "react";
import { refreshEverything } from "../api/cache";
import type { SelectedFile } from "./drop";
import { FileSet } from "./FileSet";
import { upload, type UploadOptions, type UploadResult } from "./upload";

export interface Uploads {
  results: UploadResult[];
  /** Set while uploading. */
  run: { total: number; cancel: () => void } | undefined;
  /** Sidecars are looked up in `all`. */
  start: (files: SelectedFile[], all: SelectedFile[], options: UploadOptions) => Promise<void>;
  clear: () => void;
}

export function useUploads(): Uploads {
  const [results, setResults] = useState<UploadResult[]>([]);
  const [run, setRun] = useState<Uploads["run"]>();
  useWindowEvent("beforeunload", (event) => run && event.preventDefault());

  const start: Uploads["start"] = async (files, all, options) => {
    const fileSet = new FileSet(all);
    const stop = new AbortController();
    const kept = results.filter((it) => !files.includes(it.selected));
    setResults(kept);
    setRun({ total: kept.length + files.length, cancel: () => stop.abort() });
    // Two at once overlap upload with extraction. Catalogues overwrite each other, so go singly.
    const limit = pLimit(options.as === "catalogue" ? 1 : 2);
    const send = async (selected: SelectedFile): Promise<void> => {
      stop.signal.throwIfAborted();
      const result = await upload({ selected, fileSet, options, signal: stop.signal });
      setResults((before) => [...before, result]);
    };
    await Promise.allSettled(files.map((selected) => limit(send, selected)));
    setRun(undefined);
    void refreshEverything();
  };
  return { results, run, start, clear: () => setResults([]) };
}
