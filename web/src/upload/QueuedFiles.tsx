import { Button, CloseButton, Group, Text } from "@mantine/core";
import type { JSX } from "react";
import { ToolbarButton } from "../components/ToolbarButton";
import { Hint } from "../components/typography";
import { TABS, type QueuedFile, type Tab } from "./tabs";
import type { Uploads } from "./useUploads";

const MAX_SHOWN = 200;

interface Props {
  files: QueuedFile[];
  onRemove: (files: QueuedFile[]) => void;
}

/** The files that have been chosen, and not yet sent. */
export function QueuedFiles({ files, onRemove }: Props): JSX.Element | null {
  if (files.length === 0) return null;
  return (
    <Group gap={6} role="group" aria-label="Files to add" className="queued">
      {files.slice(0, MAX_SHOWN).map((it, index) => (
        <span key={index} className="condition">
          <span className="wrapping">{it.path}</span>
          <CloseButton aria-label={`Leave out ${it.path}`} onClick={() => onRemove([it])} />
        </span>
      ))}
      {files.length > MAX_SHOWN && (
        <Hint>and {(files.length - MAX_SHOWN).toLocaleString()} more</Hint>
      )}
      {files.length > 1 && (
        <Button variant="subtle" size="xs" onClick={() => onRemove(files)}>
          Leave out all
        </Button>
      )}
    </Group>
  );
}

interface ElsewhereProps {
  uploads: Uploads;
  tab: Tab;
  onShow: (tab: Tab) => void;
}

/** Files stay under their own tab, unless the user moves them. */
export function WaitingElsewhere({ uploads, tab, onShow }: ElsewhereProps): JSX.Element[] {
  const { unfinished, results, run } = uploads;
  const skipped = new Set(
    results.filter((it) => it.outcome === "skipped").map((it) => it.selected),
  );
  return (Object.keys(TABS) as Tab[]).flatMap((other) => {
    const files = unfinished.filter((it) => it.tab === other && !run?.files.has(it));
    const count = files.filter((it) => !skipped.has(it)).length;
    if (other === tab || count === 0) return [];
    const move = (): void => {
      uploads.remove(files);
      uploads.add(files.map((it) => ({ ...it, tab })));
    };
    return (
      <Group key={other} gap="xs">
        <Text size="sm" flex={1}>
          Files that wait under {TABS[other].label}: {count.toLocaleString()}
        </Text>
        <ToolbarButton onClick={() => onShow(other)}>Show them</ToolbarButton>
        <ToolbarButton onClick={move}>Move them here</ToolbarButton>
      </Group>
    );
  });
}
