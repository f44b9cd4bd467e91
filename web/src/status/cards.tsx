import { Paper, Stack, Title } from "@mantine/core";
import type { JSX, ReactNode } from "react";

export const MAX_LISTED = 100;

export function when(time: string | null | undefined, otherwise: string): string {
  if (!time) return otherwise;
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

export function Card({ title, children }: { title: string; children: ReactNode }): JSX.Element {
  return (
    <Paper component="section" aria-label={title} p="md" withBorder className="wrapping">
      <Stack gap="xs">
        <Title order={2}>{title}</Title>
        {children}
      </Stack>
    </Paper>
  );
}

export function Facts({ facts }: { facts: Record<string, string | number> }): JSX.Element {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value.toLocaleString()}</dd>
        </div>
      ))}
    </dl>
  );
}
