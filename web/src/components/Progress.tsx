import { Button, Group, Progress as Bar, Stack, Text } from "@mantine/core";
import type { JSX } from "react";
import type { Search } from "../api/search";
import type { JobProgress, Notice } from "../api/types";
import { ErrorAlert, Warnings } from "./Alerts";

interface Props {
  label: string;
  progress: JobProgress | undefined;
  onCancel: () => void;
}

export function Progress({ label, progress, onCancel }: Props): JSX.Element {
  const { stage = "", done = 0, total = 0 } = progress ?? {};
  return (
    <Stack gap={6}>
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" role="status" className="wrapping">
          {label}
          {stage ? `: ${stage}` : "…"}
          {total > 1 && ` ${done.toLocaleString()} of ${total.toLocaleString()}`}
        </Text>
        <Button variant="default" size="xs" flex="none" onClick={onCancel}>
          Cancel
        </Button>
      </Group>
      <Bar aria-label={label} value={total > 1 ? (100 * done) / total : 100} animated />
    </Stack>
  );
}

/** A search's progress, error or warnings. */
export function SearchState({ search }: { search: Search<{ notices: Notice[] }> }): JSX.Element {
  if (search.isRunning)
    return <Progress label="Searching" progress={search.progress} onCancel={search.cancel} />;
  if (search.error) return <ErrorAlert error={search.error} onRetry={search.start} />;
  if (search.result) return <Warnings notices={search.result.notices} />;
  return (
    <Group justify="space-between">
      <Text size="sm" role="status">
        The search was cancelled.
      </Text>
      <Button size="xs" onClick={search.start}>
        Search again
      </Button>
    </Group>
  );
}
