import { useWindowEvent } from "@mantine/hooks";
import pLimit from "p-limit";
import { useState } from "react";
import { refreshEverything } from "../api/cache";
import { Company } from "./companions";
import type { Chosen } from "./drop";
import { upload, type Fate, type Options } from "./upload";

export interface Uploads {
  fates: Fate[];
  /** While files are being sent. */
  run: { total: number; cancel: () => void } | undefined;
  /** `all` are those among which a file's companions may be. */
  start: (files: Chosen[], all: Chosen[], options: Options) => Promise<void>;
  clear: () => void;
}

export function useUploads(): Uploads {
  const [fates, setFates] = useState<Fate[]>([]);
  const [run, setRun] = useState<Uploads["run"]>();
  useWindowEvent("beforeunload", (event) => run && event.preventDefault());

  const start: Uploads["start"] = async (files, all, options) => {
    const company = new Company(all);
    const stop = new AbortController();
    const kept = fates.filter((it) => !files.includes(it.chosen));
    setFates(kept);
    setRun({ total: kept.length + files.length, cancel: () => stop.abort() });
    // One is sent while another is read. Catalogues overwrite each other, so their order counts.
    const inTurn = pLimit(options.as === "catalogue" ? 1 : 2);
    const send = async (chosen: Chosen): Promise<void> => {
      stop.signal.throwIfAborted();
      const fate = await upload(chosen, company, options, stop.signal);
      setFates((before) => [...before, fate]);
    };
    await Promise.allSettled(files.map((chosen) => inTurn(send, chosen)));
    setRun(undefined);
    void refreshEverything();
  };
  return { fates, run, start, clear: () => setFates([]) };
}
