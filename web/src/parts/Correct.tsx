import { Button, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState, type JSX } from "react";
import { cache } from "../api/cache";
import { runJob } from "../api/client";
import type { Body, Settings, Shown, Summary } from "../api/types";
import { useAddress } from "../app/address";
import { Problem, Warnings } from "./Problem";
import { SettingsFields } from "./SettingsFields";

type Correction = Body<"patch", "/api/objects/{name}">;

export interface Correcting {
  correct: (correction: Correction, onDone?: () => void) => void;
  isPending: boolean;
  error: Error | null;
}

export function useCorrection({ kind, id }: Summary): Correcting {
  const { amend } = useAddress();
  const path = kind === "design" ? "/api/designs/{name}" : "/api/objects/{name}";
  const { mutate, isPending, error } = useMutation({
    mutationFn: (body: Correction) => runJob("patch", path, { name: id, body }),
    onSuccess: () => {
      // Hits on the old pattern must not be shown, or confirmed, while the new ones are sought.
      for (const name of ["search", "flat", "evidence"])
        void cache.resetQueries({ queryKey: [name] });
      void cache.invalidateQueries({ predicate: ({ state }) => state.fetchStatus === "idle" });
    },
  });
  const correct: Correcting["correct"] = (correction, onDone) =>
    mutate(correction, {
      // Unlike the one above, this is not called once the user has gone elsewhere.
      onSuccess: () => {
        amend({ part: null, hit: null });
        onDone?.();
      },
    });
  return { correct, isPending, error };
}

export function Correct({ shown, onDone }: { shown: Shown; onDone: () => void }): JSX.Element {
  const { summary } = shown;
  const [changes, setChanges] = useState<Settings>({});
  const correction = useCorrection(summary);
  const scale = summary.mm_per_px === null ? "units" : "mm_per_px";
  return (
    <Stack>
      <Warnings messages={summary.warnings} />
      <Text size="sm">The original stays as it is, and is read again with what you say here.</Text>
      <SettingsFields
        names={[summary.kind === "design" ? "polarity" : "kind", scale]}
        settings={changes}
        onChange={setChanges}
        unsaid="As it is"
      />
      <Problem error={correction.error} />
      <Button
        disabled={Object.values(changes).every((it) => !it)}
        loading={correction.isPending}
        onClick={() => correction.correct({ changes }, onDone)}
      >
        Read it again
      </Button>
    </Stack>
  );
}
