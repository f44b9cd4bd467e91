import { Badge } from "@mantine/core";
import type { JSX } from "react";
import type { Verdict } from "../api/types";

/** A person's decision if there is one, otherwise the program's verdict. */
export type MatchStatus = Verdict | "confirmed" | "rejected";

export const STATUSES: Record<MatchStatus, { label: string; color: string; variant: string }> = {
  confirmed: { label: "Confirmed", color: "green", variant: "filled" },
  match: { label: "Match", color: "green", variant: "light" },
  uncertain: { label: "Uncertain", color: "yellow", variant: "light" },
  none: { label: "No match", color: "gray", variant: "light" },
  rejected: { label: "Rejected", color: "red", variant: "light" },
};

export function StatusBadge({ status }: { status: MatchStatus }): JSX.Element {
  const { label, ...badgeProps } = STATUSES[status];
  return (
    <Badge component="span" tt="none" flex="none" {...badgeProps}>
      {label}
    </Badge>
  );
}
