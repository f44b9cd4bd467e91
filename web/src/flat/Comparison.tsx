import { Checkbox, Group, Slider, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState, type JSX } from "react";
import type { Laid } from "../api/types";
import { Awaited } from "../parts/Awaited";
import { flatOf, type Source } from "./flat";
import { FlatStage } from "./FlatStage";
import { boxAround, grown } from "./geometry";
import { COLOURS, paintOverlay } from "./painting";

/** Slower than three flashes a second, which can bring on seizures. */
const BLINK_MS = 600;

function useBlink(isOn: boolean): boolean {
  const [isShown, setShown] = useState(true);
  useEffect(() => {
    if (!isOn) return;
    const timer = setInterval(() => setShown((it) => !it), BLINK_MS);
    return () => clearInterval(timer);
  }, [isOn]);
  return isShown;
}

function Legend(): JSX.Element {
  const labels = { agrees: "agrees", disagrees: "disagrees", unknown: "unknown" };
  return (
    <ul className="legend" aria-label="The colours of the sherd's curves">
      {(Object.keys(labels) as (keyof typeof labels)[]).map((name) => (
        <li key={name}>
          <span style={{ background: COLOURS[name] }} /> {labels[name]}
        </li>
      ))}
    </ul>
  );
}

interface Props {
  sherd: Source;
  under: Source;
  laid: Laid;
}

/** A sherd laid on a drawing, or on another sherd, with the means to judge it by eye. */
export function Comparison({ sherd, under, laid }: Props): JSX.Element {
  const above = useQuery(flatOf(sherd));
  // Read here, since a query redraws only those who read it while they were being drawn.
  const lifted = above.data;
  const below = useQuery(flatOf(under));
  const [percent, setPercent] = useState(35);
  const [blinks, setBlinks] = useState(false);
  const [hasAgreement, setAgreement] = useState(true);
  const isShown = useBlink(blinks);
  const look = blinks
    ? { opacity: Number(isShown), hasAgreement: false }
    : { opacity: percent / 100, hasAgreement };
  return (
    <>
      <Awaited query={above.isError ? above : below}>
        {(flat) => (
          <FlatStage
            key={`${sherd.key} on ${under.key}`}
            label={`${sherd.id} laid on ${under.id}`}
            box={grown(boxAround(laid.outline.flat()), 1.15)}
            paint={(easel) => paintOverlay(easel, { under: flat, sherd: lifted, laid, ...look })}
            isLit
          >
            {look.hasAgreement && <Legend />}
          </FlatStage>
        )}
      </Awaited>
      <Group gap="md" className="under-stage">
        <Group gap="xs" wrap="nowrap" flex="1 1 11rem">
          <Text size="sm">Fade</Text>
          <Slider
            flex={1}
            size="sm"
            thumbSize={18}
            thumbLabel="Fade the sherd in and out"
            label={null}
            step={5}
            value={percent}
            onChange={(value) => {
              setPercent(value);
              setBlinks(false);
            }}
          />
        </Group>
        <Checkbox label="Blink" checked={blinks} onChange={() => setBlinks(!blinks)} />
        <Checkbox
          label="Agreement"
          checked={hasAgreement}
          onChange={() => setAgreement(!hasAgreement)}
        />
      </Group>
    </>
  );
}
