import { Button, Stack, Text } from "@mantine/core";
import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { useState, type JSX } from "react";
import { refreshEverything } from "../api/cache";
import { runJob } from "../api/client";
import type { Body, Settings, Shown, Summary } from "../api/types";
import { useAddress } from "../app/address";
import { Problem, Warnings } from "./Problem";
import { SettingsFields } from "./SettingsFields";

type Correction = Body<"patch", "/api/objects/{name}">;

export function useCorrection({
  kind,
  id,
}: Summary): UseMutationResult<unknown, Error, Correction> {
  const { amend } = useAddress();
  const path = kind === "design" ? "/api/designs/{name}" : "/api/objects/{name}";
  return useMutation({
    mutationFn: (body: Correction) => runJob("patch", path, { name: id, body }),
    onSuccess: () => {
      // What was marked on the flat pattern is somewhere else now.
      amend({ part: null, hit: null });
      void refreshEverything();
    },
  });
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
        onClick={() => correction.mutate({ changes }, { onSuccess: onDone })}
      >
        Read it again
      </Button>
    </Stack>
  );
}
