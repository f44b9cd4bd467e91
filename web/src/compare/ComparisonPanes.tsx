import { Group, SegmentedControl } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { useState, type JSX } from "react";
import { recordUrl } from "../app/urlState";
import { EmptyViewport } from "../components/Loading";
import { StatusBadge } from "../components/MatchStatus";
import { Hint, PaneTitle } from "../components/typography";
import { scaleBox } from "../viewer2d/geometry";
import { FITTED, Viewport2d } from "../viewer2d/Viewport2d";
import { formatLength, type Compared, type Side } from "./comparison";

const MODES = [
  { value: "beside", label: "Side by side" },
  { value: "blink", label: "Blink" },
  { value: "map", label: "Map" },
];
const BLINK_MS = 600;

function describeSize({ result }: Compared): string {
  const { first, second, size_ratio } = result;
  return size_ratio === null
    ? `Their true sizes are not known, so ${second} is scaled to fit.`
    : `${second} is ${size_ratio.toFixed(3)} of the size of ${first}.`;
}

function Legend({ compared }: { compared: Compared }): JSX.Element {
  const { second, map_range, design } = compared.result;
  if (map_range === null)
    return <Hint>{design && `Red is raised on both, and is not in drawing ${design}.`}</Hint>;
  return (
    <Hint>
      <span className="diverging" aria-hidden /> ±{formatLength(map_range, compared)}. {second} is
      higher where red, and missing where grey.
    </Hint>
  );
}

function Viewports({ compared, side }: { compared: Compared; side: Side }): JSX.Element {
  const { first, second, verdict, size_ratio } = compared.result;
  const [mode, setMode] = useState("beside");
  const [showsFirst, setShowsFirst] = useState(false);
  useInterval(() => setShowsFirst((it) => mode === "blink" && !it), BLINK_MS, { autoInvoke: true });
  const linked = useState(FITTED);
  const perPx = side.mmPerPx ?? 1;
  const box = { x: 0, y: 0, width: side.first.width * perPx, height: side.first.height * perPx };
  const trueRatio = mode === "beside" ? (size_ratio ?? 1) : 1;
  const viewport = (label: string, image: ImageBitmap, ratio: number): JSX.Element => {
    const { x, y, width, height } = scaleBox(box, ratio);
    return (
      <Viewport2d
        label={label}
        box={scaleBox(box, Math.max(1, trueRatio))}
        paint={({ context }) => context.drawImage(image, x, y, width, height)}
        isLit={false}
        hasScale={side.mmPerPx !== null}
        linked={linked}
      />
    );
  };
  const isFirst = mode === "blink" && showsFirst;
  const shown = mode === "map" ? side.map : isFirst ? side.first : side.second;
  const name = isFirst ? first : second;
  return (
    <>
      <section className="pane" aria-label="The first">
        <Group className="pane-header">
          <PaneTitle to={recordUrl({ kind: "relief", id: first })}>{first}</PaneTitle>
        </Group>
        {viewport(`The relief of ${first}`, side.first, 1)}
        <div className="pane-controls" />
        <div className="pane-footer short">
          <Hint>{describeSize(compared)}</Hint>
        </div>
      </section>
      <section className="pane" aria-label="The second">
        <Group className="pane-header" gap="xs" wrap="nowrap">
          <PaneTitle to={recordUrl({ kind: "relief", id: name })}>{name}</PaneTitle>
          <StatusBadge status={verdict} />
        </Group>
        {viewport(`${second} against ${first}`, shown, trueRatio)}
        <Group className="pane-controls">
          <SegmentedControl
            aria-label="Show"
            size="xs"
            data={MODES}
            value={mode}
            onChange={setMode}
          />
        </Group>
        <div className="pane-footer short">
          {mode === "map" ? (
            <Legend compared={compared} />
          ) : (
            <Hint>
              {mode === "blink"
                ? "The two take turns, scaled to fit each other."
                : "The two views have one scale, and move together."}
            </Hint>
          )}
        </div>
      </section>
    </>
  );
}

/** Two panes: the first, and beside it the second, both in turn, or the map. */
export function ComparisonPanes(props: { compared: Compared; side?: number }): JSX.Element {
  const { compared, side = 0 } = props;
  const shown = compared.sides[side] ?? compared.sides[0];
  if (shown) return <Viewports compared={compared} side={shown} />;
  return (
    <div className="pane two-panes">
      <EmptyViewport>
        <Hint>
          {compared.result.first} and {compared.result.second} do not match, so there is nothing to
          lay over each other.
        </Hint>
      </EmptyViewport>
    </div>
  );
}
