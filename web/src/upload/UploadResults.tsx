import { Badge, Group, Text } from "@mantine/core";
import type { JSX } from "react";
import { recordUrl } from "../app/urlState";
import { Hint, TextLink } from "../components/typography";
import type { UploadResult } from "./upload";

/** In the order in which they need attention. */
const OUTCOMES: Record<UploadResult["outcome"], { label: string; color: string }> = {
  failed: { label: "failed", color: "red" },
  held: { label: "on hold", color: "red" },
  added: { label: "added", color: "green" },
  replaced: { label: "replaced", color: "green" },
  duplicate: { label: "already there under another id", color: "blue" },
  unchanged: { label: "already there", color: "blue" },
  skipped: { label: "passed over", color: "gray" },
};

/** Rows listed per outcome. Failures are always listed in full. */
const MAX_SHOWN = 50;

function Row({ result, onLeave }: { result: UploadResult; onLeave: () => void }): JSX.Element {
  const { label, color } = OUTCOMES[result.outcome];
  return (
    <li className="wrapping">
      <Group gap="xs">
        <Badge variant="light" tt="none" color={color}>
          {label}
        </Badge>
        <Text size="sm" fw={600}>
          {result.selected.path}
        </Text>
        {result.records.map((record) => (
          <TextLink key={record.key} to={recordUrl(record)} size="sm" onClick={onLeave}>
            Open {record.kind} {record.id}
          </TextLink>
        ))}
      </Group>
      {result.notes.map((note, index) => (
        <Hint key={index}>{note}</Hint>
      ))}
    </li>
  );
}

interface Props {
  results: UploadResult[];
  onLeave: () => void;
}

export function UploadResults({ results, onLeave }: Props): JSX.Element {
  const groups = Object.entries(OUTCOMES)
    .map(([outcome, { label }]) => ({ label, all: results.filter((it) => it.outcome === outcome) }))
    .filter(({ all }) => all.length > 0);
  const rows = groups.flatMap(({ all }) =>
    all.filter((it, index) => index < MAX_SHOWN || it.outcome === "failed"),
  );
  return (
    <>
      <Text role="status" fw={600}>
        {groups.map(({ label, all }) => `${all.length.toLocaleString()} ${label}`).join(", ")}
      </Text>
      <ul className="upload-results" tabIndex={0} aria-label="What became of each file">
        {rows.map((result, index) => (
          <Row key={index} result={result} onLeave={onLeave} />
        ))}
      </ul>
    </>
  );
}
