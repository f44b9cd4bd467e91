import { Text } from "@mantine/core";
import type { JSX, KeyboardEvent, ReactNode } from "react";
import { StandingBadge, type Standing } from "./Standing";

interface Props {
  title: string;
  details: string[];
  standing: Standing | undefined;
  isChosen: boolean;
  onChoose: () => void;
  /** Its pictures. */
  children: ReactNode;
}

export function scoreOf(score: number, isMirrored: boolean): string {
  return `Score ${score.toFixed(2)}${isMirrored ? " · mirrored" : ""}`;
}

/** Up and down choose the neighbouring hit, as in a list of files. */
function stepThrough(event: KeyboardEvent<HTMLElement>): void {
  const item = event.currentTarget.parentElement;
  const next = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling };
  const button = next[event.key as keyof typeof next]?.querySelector("button");
  if (!button) return;
  event.preventDefault();
  button.focus();
  button.click();
}

export function HitRow({
  title,
  details,
  standing,
  isChosen,
  onChoose,
  children,
}: Props): JSX.Element {
  return (
    <li>
      <button className="hit" aria-pressed={isChosen} onClick={onChoose} onKeyDown={stepThrough}>
        {children}
        <span className="hit-text">
          <Text span fw={600} size="sm" className="wrapping">
            {title}
          </Text>
          {details.map((detail, index) => (
            <Text key={index} span size="xs" c="dimmed" className="wrapping">
              {detail}
            </Text>
          ))}
          {standing && <StandingBadge standing={standing} />}
        </span>
      </button>
    </li>
  );
}
