import { Checkbox, Group, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState, type JSX } from "react";
import type { WarpedOverlay } from "../api/types";
import { Loading } from "../components/Loading";
import { PaneSlider } from "../components/Viewport";
import { boundingBox, scaleBox } from "./geometry";
import { COLOURS, paintOverlay } from "./painting";
import { patternQuery, type Source } from "./PatternImage";
import { Viewport2d } from "./Viewport2d";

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
  return (
    <ul className="legend" aria-label="The colours of the sherd's curves">
      {Object.entries(COLOURS).map(([name, background]) => (
        <li key={name}>
          <span style={{ background }} /> {name}
        </li>
      ))}
    </ul>
  );
}

interface Props {
  sherd: Source;
  fixed: Source;
  overlay: WarpedOverlay;
}

/** A sherd overlaid on a drawing or another sherd, with fade, blink and agreement controls. */
export function Comparison({ sherd, fixed, overlay }: Props): JSX.Element {
  const sherdQuery = useQuery(patternQuery(sherd));
  // Read here, not in the painter: React Query tracks only the fields that are read during render.
  const sherdImage = sherdQuery.data;
  const fixedQuery = useQuery(patternQuery(fixed));
  const [percent, setPercent] = useState(35);
  const [blinks, setBlinks] = useInputState(false);
  const [hasAgreement, setAgreement] = useInputState(true);
  const isShown = useBlink(blinks);
  const display = blinks
    ? { opacity: Number(isShown), hasAgreement: false }
    : { opacity: percent / 100, hasAgreement };
  return (
    <>
      <Loading query={sherdQuery.isError ? sherdQuery : fixedQuery}>
        {(image) => (
          <Viewport2d
            key={`${sherd.key} on ${fixed.key}`}
            label={`${sherd.id} laid on ${fixed.id}`}
            box={scaleBox(boundingBox(overlay.outline.flat()), 1.15)}
            paint={(ctx) =>
              paintOverlay(ctx, { fixed: image, sherd: sherdImage, overlay, ...display })
            }
            isLit
          >
            {display.hasAgreement && <Legend />}
          </Viewport2d>
        )}
      </Loading>
      <Group gap="md" className="pane-controls">
        <Group gap="xs" wrap="nowrap" flex="1 1 11rem">
          <Text size="sm">Fade</Text>
          <PaneSlider
            thumbLabel="Fade the sherd in and out"
            step={5}
            value={percent}
            onChange={(value) => {
              setPercent(value);
              setBlinks(false);
            }}
          />
        </Group>
        <Checkbox label="Blink" checked={blinks} onChange={setBlinks} />
        <Checkbox label="Agreement" checked={hasAgreement} onChange={setAgreement} />
      </Group>
    </>
  );
}
