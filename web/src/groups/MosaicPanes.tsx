import { Button, Checkbox, Group, SegmentedControl } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Hand, Lasso } from "lucide-react";
import { useState, type JSX } from "react";
import type { Point } from "../api/types";
import { recordUrl } from "../app/urlState";
import { EmptyViewport, Loading } from "../components/Loading";
import { Hint, PaneTitle } from "../components/typography";
import { ToolPicker } from "../components/Viewport";
import { toPath } from "../viewer2d/geometry";
import {
  COLOURS,
  paintPattern,
  paintRegion,
  stroke,
  type PaintContext,
} from "../viewer2d/painting";
import { patternQuery, storedSource } from "../viewer2d/PatternImage";
import { Viewport2d } from "../viewer2d/Viewport2d";
import { LAYERS, type Edits, type Layer, type Mosaic } from "./mosaic";

const TOOLS = { move: { label: "Look", icon: Hand }, lasso: { label: "Lasso", icon: Lasso } };

interface MosaicProps {
  mosaic: Mosaic | undefined;
  selected: string | undefined;
}

export function MosaicPane({ mosaic, selected }: MosaicProps): JSX.Element {
  const [layer, setLayer] = useState<Layer>("drawing");
  const [hasOutlines, setOutlines] = useState(false);
  const image = mosaic?.images.get(layer);
  const { width_mm: width = 0, height_mm: height = 0 } = mosaic?.extent ?? {};
  const paint = (ctx: PaintContext): void => {
    if (image) ctx.context.drawImage(image, 0, 0, width, height);
    for (const { object, outline } of mosaic?.placed ?? []) {
      if (object === selected) stroke(ctx, toPath(outline ?? []), COLOURS.disagrees, 3);
      else if (hasOutlines) stroke(ctx, toPath(outline ?? []), COLOURS.agrees, 1.5);
    }
  };
  return (
    <section className="pane" aria-label="The mosaic">
      <Group className="pane-header">
        <SegmentedControl
          aria-label="Picture"
          size="xs"
          data={Object.entries(LAYERS).map(([value, label]) => ({ value, label }))}
          value={layer}
          onChange={(it) => setLayer(it as Layer)}
        />
      </Group>
      {image ? (
        <Viewport2d
          label="The mosaic"
          box={{ x: 0, y: 0, width, height }}
          paint={paint}
          isLit={false}
        />
      ) : (
        <EmptyViewport>
          {mosaic && <Hint>No two of these sherds overlap surely enough.</Hint>}
        </EmptyViewport>
      )}
      <Group className="pane-controls">
        <Checkbox
          label="All outlines"
          checked={hasOutlines}
          onChange={() => setOutlines(!hasOutlines)}
        />
      </Group>
      <div className="pane-footer short">
        <Hint>What no sherd shows is unknown. Separate pieces lie side by side.</Hint>
      </div>
    </section>
  );
}

/** One sherd of a mosaic, with the ways to correct its use. */
export function MemberPane({ id, edits }: { id: string; edits: Edits }): JSX.Element {
  const sherd = storedSource({ kind: "sherd", id });
  const image = useQuery(patternQuery(sherd));
  const [tool, setTool] = useState<keyof typeof TOOLS>("move");
  const { pose, region } = edits.adjustmentOf(id);
  const mark = (points: Point[]): void =>
    edits.adjust(id, {
      region: points.map(([x, y]) => [Number(x.toFixed(1)), Number(y.toFixed(1))]),
    });
  const button = (label: string, onClick: () => void): JSX.Element => (
    <Button variant="default" size="xs" onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <section className="pane" aria-label="The sherd">
      <Group className="pane-header" justify="space-between" wrap="nowrap">
        <PaneTitle to={recordUrl(sherd)}>{id}</PaneTitle>
        <ToolPicker tools={TOOLS} tool={tool} onChange={setTool} />
      </Group>
      <Loading query={image}>
        {(it) => (
          <Viewport2d
            key={id}
            label={`The relief of ${id}`}
            box={it.box}
            paint={(ctx) => {
              paintPattern(ctx, it, false);
              paintRegion(ctx, it, region);
            }}
            isLit
            isDark
            tool={tool}
            onMark={mark}
          />
        )}
      </Loading>
      <Group className="pane-controls" gap="xs">
        {button("Take it out", () => edits.takeOut(id))}
        {button("Try another pose", () => edits.adjust(id, { pose: pose + 1 }))}
        {pose > 0 && button("First pose", () => edits.adjust(id, { pose: 0 }))}
        {region.length > 0 && button("Use all of it", () => mark([]))}
      </Group>
      <div className="pane-footer short">
        <Hint>To use one stroke of an overstamped sherd alone, lasso it.</Hint>
      </div>
    </section>
  );
}
