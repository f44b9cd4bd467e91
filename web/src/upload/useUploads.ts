import { useWindowEvent } from "@mantine/hooks";
import pLimit from "p-limit";
import { useState } from "react";
import { refreshEverything } from "../api/cache";
import { FileSet } from "./FileSet";
import type { QueuedFile } from "./tabs";
import { upload, type UploadOptions, type UploadResult } from "./upload";

export interface Uploads {
  /** Those of all tabs, and the result of each one's last try. */
  files: QueuedFile[];
  results: UploadResult[];
  /** Those that have not been tried, or that another try may store. */
  unfinished: QueuedFile[];
  /** Set while uploading. */
  run: { files: Set<QueuedFile>; done: number; cancel: () => void } | undefined;
  add: (files: QueuedFile[]) => void;
  remove: (files: QueuedFile[]) => void;
  start: (files: QueuedFile[], options: UploadOptions) => Promise<void>;
}

export function useUploads(): Uploads {
  const [all, setAll] = useState<QueuedFile[]>([]);
  const [results, setResults] = useState<UploadResult[]>([]);
  const [run, setRun] = useState<Uploads["run"]>();
  useWindowEvent("beforeunload", (event) => run && event.preventDefault());

  const start: Uploads["start"] = async (files, options) => {
    // A mesh's sidecars may be any of the files that were chosen.
    const fileSet = new FileSet(all);
    const stop = new AbortController();
    const sending = new Set(files);
    setResults((before) => before.filter((it) => !sending.has(it.selected)));
    setRun({ files: sending, done: 0, cancel: () => stop.abort() });
    // Two at once overlap upload with extraction. Catalogues and bags depend on their order.
    const limit = pLimit(options.as === "scans" || options.as === "drawings" ? 2 : 1);
    const send = async (selected: QueuedFile): Promise<void> => {
      stop.signal.throwIfAborted();
      const result = await upload({ selected, fileSet, options, signal: stop.signal });
      setResults((before) => [...before, result]);
      setRun((it) => it && { ...it, done: it.done + 1 });
    };
    await Promise.allSettled(files.map((selected) => limit(send, selected)));
    setRun(undefined);
    void refreshEverything();
  };
  const remove: Uploads["remove"] = (files) => {
    const gone = new Set(files);
    setAll((before) => before.filter((it) => !gone.has(it)));
    setResults((before) => before.filter((it) => !gone.has(it.selected)));
  };
  const add: Uploads["add"] = (files) => {
    // A file that is chosen again, perhaps corrected, takes the place of the earlier one.
    const key = (it: QueuedFile): string => `${it.tab}/${it.folder}${it.file.name}`;
    const again = new Set(files.map(key));
    remove(all.filter((it) => again.has(key(it)) && !run?.files.has(it)));
    setAll((before) => [...before, ...files]);
  };
  const isFinal = ({ outcome, awaitsPerson }: UploadResult): boolean =>
    !["failed", "skipped"].includes(outcome) && !awaitsPerson;
  const finished = new Set(results.filter(isFinal).map((it) => it.selected));
  return {
    files: all,
    results,
    unfinished: all.filter((it) => !finished.has(it)),
    run,
    add,
    remove,
    start,
  };
}
