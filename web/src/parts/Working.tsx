import { Button, Group, Progress as Bar, Stack, Text } from "@mantine/core";
import type { JSX } from "react";
import type { Search } from "../api/search";
import type { Progress } from "../api/types";
import { Problem, Warnings } from "./Problem";

interface Props {
  doing: string;
  progress: Progress | undefined;
  onCancel: () => void;
}

export function Working({ doing, progress, onCancel }: Props): JSX.Element {
  const { stage = "", done = 0, total = 0 } = progress ?? {};
  return (
    <Stack gap={6}>
      <Group justify="space-between" wrap="nowrap">
        <Text size="sm" role="status" className="wrapping">
          {doing}
          {stage ? `: ${stage}` : "…"}
          {total > 1 && ` ${done.toLocaleString()} of ${total.toLocaleString()}`}
        </Text>
        <Button variant="default" size="xs" flex="none" onClick={onCancel}>
          Cancel
        </Button>
      </Group>
      <Bar aria-label={doing} value={total > 1 ? (100 * done) / total : 100} animated />
    </Stack>
  );
}

/** All that is to be said of a search, apart from its hits. */
export function SearchState({ search }: { search: Search<{ warnings: string[] }> }): JSX.Element {
  if (search.isRunning)
    return <Working doing="Searching" progress={search.progress} onCancel={search.cancel} />;
  if (search.error) return <Problem error={search.error} onRetry={search.start} />;
  if (search.result) return <Warnings messages={search.result.warnings} />;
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
