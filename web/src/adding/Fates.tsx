import { Anchor, Badge, Group, Text } from "@mantine/core";
import type { JSX } from "react";
import { Link } from "react-router";
import { addressOf } from "../app/address";
import type { Fate } from "./upload";

/** In the order in which they need attention. */
const OUTCOMES: Record<Fate["outcome"], { label: string; color: string }> = {
  failed: { label: "failed", color: "red" },
  held: { label: "on hold", color: "red" },
  added: { label: "added", color: "green" },
  replaced: { label: "replaced", color: "green" },
  duplicate: { label: "already there under another id", color: "blue" },
  unchanged: { label: "already there", color: "blue" },
  skipped: { label: "passed over", color: "gray" },
};

/** Of each outcome, except that all failures are shown. */
const MOST_SHOWN = 50;

function Row({ fate, onLeave }: { fate: Fate; onLeave: () => void }): JSX.Element {
  const { label, color } = OUTCOMES[fate.outcome];
  return (
    <li className="wrapping">
      <Group gap="xs">
        <Badge variant="light" tt="none" color={color}>
          {label}
        </Badge>
        <Text size="sm" fw={600}>
          {fate.chosen.path}
        </Text>
        {fate.records.map((record) => (
          <Anchor
            key={record.key}
            component={Link}
            to={addressOf(record)}
            size="sm"
            underline="always"
            onClick={onLeave}
          >
            Open {record.kind} {record.id}
          </Anchor>
        ))}
      </Group>
      {fate.notes.map((note, index) => (
        <Text key={index} size="sm" c="dimmed">
          {note}
        </Text>
      ))}
    </li>
  );
}

/** What became of each file. */
export function Fates({ fates, onLeave }: { fates: Fate[]; onLeave: () => void }): JSX.Element {
  const groups = Object.entries(OUTCOMES)
    .map(([outcome, { label }]) => ({
      outcome,
      label,
      all: fates.filter((it) => it.outcome === outcome),
    }))
    .filter(({ all }) => all.length > 0);
  const rows = groups.flatMap(({ outcome, all }) =>
    outcome === "failed" ? all : all.slice(0, MOST_SHOWN),
  );
  return (
    <>
      <Text role="status" fw={600}>
        {groups.map(({ label, all }) => `${all.length.toLocaleString()} ${label}`).join(", ")}
      </Text>
      <ul className="fates" tabIndex={0} aria-label="What became of each file">
        {rows.map((fate, index) => (
          <Row key={index} fate={fate} onLeave={onLeave} />
        ))}
      </ul>
    </>
  );
}
