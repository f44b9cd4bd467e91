import { Button, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState, type JSX } from "react";
import { cache } from "../api/cache";
import { runJob } from "../api/client";
import type { Body, RecordInfo, Settings, Summary } from "../api/types";
import { useUrlState } from "../app/urlState";
import { ErrorAlert, Warnings } from "./Alerts";
import { FactTable, listReading } from "./RecordFacts";
import { SettingsFields, type FieldName } from "./SettingsFields";

type Correction = Body<"patch", "/api/objects/{name}">;

export interface CorrectionState {
  correct: (correction: Correction, onDone?: () => void) => void;
  isPending: boolean;
  error: Error | null;
}

export function useCorrection({ kind, id }: Summary): CorrectionState {
  const { replace } = useUrlState();
  const path = kind === "design" ? "/api/designs/{name}" : "/api/objects/{name}";
  const { mutate, isPending, error } = useMutation({
    mutationFn: (body: Correction) => runJob("patch", path, { name: id, body }),
    onSuccess: () => {
      // Stale hits must not be shown, or confirmed, while the new search runs.
      for (const name of ["search", "pattern", "evidence"])
        void cache.resetQueries({ queryKey: [name] });
      void cache.invalidateQueries({ predicate: ({ state }) => state.fetchStatus === "idle" });
    },
  });
  const correct: CorrectionState["correct"] = (correction, onDone) =>
    mutate(correction, {
      // Unlike the mutation's own onSuccess, this is not called once the component has unmounted.
      onSuccess: () => {
        replace({ part: null, hit: null });
        onDone?.();
      },
    });
  return { correct, isPending, error };
}

const REMEDIES = {
  give_columns: "type which columns are x, y and z above",
  give_length: "give its greatest length above",
  give_page: "choose another page above",
  give_face: "close this, and press “Turn over”",
};

/** Those that apply to such a file. */
function listFields({ summary, current }: RecordInfo): FieldName[] {
  const { name } = current.original.file;
  const fields: (FieldName | false)[] = [
    summary.kind === "design" ? "polarity" : "kind",
    !/\.(svg|pdf)$/i.test(name) && (summary.mm_per_px === null ? "units" : "mm_per_px"),
    "length_mm",
    /\.(xyz|asc|pts|txt|csv)$/i.test(name) && "columns",
    /\.(tiff?|pdf)$/i.test(name) && "page",
  ];
  return fields.filter((it) => it !== false);
}

interface Props {
  record: RecordInfo;
  onDone: () => void;
}

export function CorrectionForm({ record, onDone }: Props): JSX.Element {
  const { summary } = record;
  const [changes, setChanges] = useState<Settings>({});
  const correction = useCorrection(summary);

  return (
    <Stack>
      <Warnings notices={summary.notices} />
      <FactTable label="How it is read now" facts={listReading(record)} />
      <Text size="sm">The original stays as it is, and is read again with what you say here.</Text>
      {record.tray.length > 0 && (
        <Warnings
          notices={[
            `it was scanned with others, so units, a pixel size, a length or columns change the whole tray: ${record.tray.join(", ")}`,
          ]}
        />
      )}
      <SettingsFields
        names={listFields(record)}
        settings={changes}
        onChange={setChanges}
        emptyLabel="As it is"
      />
      <ErrorAlert error={correction.error} remedies={REMEDIES} />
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
