import { Badge } from "@mantine/core";
import type { JSX } from "react";
import type { Verdict } from "../api/types";

/** People's ruling where there is one, and else the program's verdict. */
export type Standing = Verdict | "confirmed" | "rejected";

export const STANDINGS: Record<Standing, { label: string; color: string; variant: string }> = {
  confirmed: { label: "Confirmed", color: "green", variant: "filled" },
  match: { label: "Match", color: "green", variant: "light" },
  uncertain: { label: "Uncertain", color: "yellow", variant: "light" },
  none: { label: "No match", color: "gray", variant: "light" },
  rejected: { label: "Rejected", color: "red", variant: "light" },
};

export function StandingBadge({ standing }: { standing: Standing }): JSX.Element {
  const { label, ...look } = STANDINGS[standing];
  return (
    <Badge component="span" tt="none" flex="none" {...look}>
      {label}
    </Badge>
  );
}
