import { Text } from "@mantine/core";
import type { JSX, KeyboardEvent, ReactNode } from "react";
import { StatusBadge, type MatchStatus } from "./MatchStatus";
import { Hint } from "./typography";

interface Props {
  title: string;
  details: string[];
  status: MatchStatus | undefined;
  isSelected: boolean;
  onSelect: () => void;
  /** The thumbnails. */
  children: ReactNode;
}

/** A hit that is listed only because it was confirmed has no rank. */
export function formatRank({ rank, beyond_top }: { rank: number; beyond_top: boolean }): string {
  return beyond_top ? "" : `${rank}. `;
}

export function formatScore({ score, mirrored }: { score: number; mirrored: boolean }): string {
  return `Score ${score.toFixed(2)}${mirrored ? " · mirrored" : ""}`;
}

/** The up and down arrows select the neighbouring hit. */
function stepThrough(event: KeyboardEvent<HTMLElement>): void {
  const item = event.currentTarget.parentElement;
  const next = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling };
  const button = next[event.key as keyof typeof next]?.querySelector("button");
  if (!button) return;
  event.preventDefault();
  button.focus();
  button.click();
}

export function HitRow(props: Props): JSX.Element {
  const { title, details, status, isSelected, onSelect, children } = props;
  return (
    <li>
      <button className="hit" aria-pressed={isSelected} onClick={onSelect} onKeyDown={stepThrough}>
        {children}
        <span className="hit-text">
          <Text span fw={600} size="sm" className="wrapping">
            {title}
          </Text>
          {details.map((detail, index) => (
            <Hint key={index} span size="xs" className="wrapping">
              {detail}
            </Hint>
          ))}
          {status && <StatusBadge status={status} />}
        </span>
      </button>
    </li>
  );
}
