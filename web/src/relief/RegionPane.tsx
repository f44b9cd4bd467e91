import { Button, Group, Text } from "@mantine/core";
import { Brush, CircleDot, Rotate3d } from "lucide-react";
import { useState, type JSX } from "react";
import { useMayEdit } from "../api/queries";
import type { Summary } from "../api/types";
import { useUrlState } from "../app/urlState";
import { ToolbarButton } from "../components/ToolbarButton";
import { Hint } from "../components/typography";
import { PaneSlider, ToolPicker } from "../components/Viewport";
import type { Model, QueryRegion } from "../viewer3d/model";
import { Viewport3d, type LinkedView } from "../viewer3d/Viewport3d";
import { Regions, SaveRegion } from "./Regions";
import { getMmPerUnit, regionParams, type SimilarSearch } from "./similarSearch";
import { MAX_BRUSH_SAMPLES, useRegionTools } from "./tools";

const TOOLS = {
  rotate: { label: "Turn", icon: Rotate3d },
  circle: { label: "Circle", icon: CircleDot },
  brush: { label: "Brush", icon: Brush },
};
type ToolName = keyof typeof TOOLS;

const HINTS: Record<ToolName, string> = {
  rotate: "Drag to turn, Shift-drag or use two fingers to move, and scroll to zoom.",
  circle: "Press on the middle of a motif, and drag out to its edge.",
  brush: "Paint over a motif, in as many strokes as you like. Then press Search.",
};

interface Props extends LinkedView {
  summary: Summary;
  model: Model;
  isCoarse: boolean;
  similar: SimilarSearch;
}

/** The query object, and the tools that select a region on it. */
export function RegionPane(props: Props): JSX.Element {
  const { summary, model, isCoarse, similar, viewState, onViewState } = props;
  const { push } = useUrlState();
  const mayEdit = useMayEdit();
  const [tool, setTool] = useState<ToolName>("rotate");
  const [radius, setRadius] = useState(1);
  const { draft, setDraft, circle, brush } = useRegionTools(search);
  function search(selection: QueryRegion | "whole" | null): void {
    setDraft(undefined);
    setTool("rotate");
    push(regionParams(selection, viewState.view));
  }
  const resize = (it: number): void => {
    const size = Number(it.toPrecision(3));
    setRadius(size);
    if (draft) setDraft({ ...draft, radius: size });
  };
  const choose = (it: ToolName): void => {
    // Brush strokes are kept while rotating, so that painting can continue round a curve.
    if (it === "circle") setDraft(undefined);
    if (it === "brush" && !draft) resize(viewState.view.span / 25);
    setTool(it);
  };
  const strokes = tool !== "circle" && draft && draft.at.length > 0 && draft;
  const { selection, region } = similar;
  return (
    <section className="pane" aria-label="The object">
      <Group className="pane-header" gap="xs">
        <ToolPicker tools={TOOLS} tool={tool} onChange={choose} />
        <span style={{ flex: 1 }} />
        {strokes && (
          <Button size="xs" onClick={() => search(strokes)}>
            Search
          </Button>
        )}
        {!strokes && mayEdit && !region && selection.at.length > 0 && (
          <SaveRegion id={summary.id} selection={selection} />
        )}
        {strokes || similar.search ? (
          <ToolbarButton onClick={() => (strokes ? setDraft(undefined) : search(null))}>
            Clear
          </ToolbarButton>
        ) : (
          <ToolbarButton title="For a fragment" onClick={() => search("whole")}>
            Search with all of it
          </ToolbarButton>
        )}
      </Group>
      <Viewport3d
        label={`${summary.id} in 3D`}
        model={model}
        mmPerUnit={getMmPerUnit(summary)}
        selection={draft ?? selection}
        viewState={viewState}
        onViewState={onViewState}
        tool={tool === "brush" ? brush(radius) : circle}
        isMarking={tool !== "rotate"}
        isCoarse={isCoarse}
      />
      <div className="pane-controls" />
      <div className="pane-footer">
        <Hint>
          {strokes && strokes.at.length >= MAX_BRUSH_SAMPLES
            ? "That is all that one region can hold. Use a larger brush."
            : HINTS[tool]}
        </Hint>
        {tool === "brush" ? (
          <Group gap="xs" maw={320}>
            <Text size="sm">Brush size</Text>
            <PaneSlider
              thumbLabel="Brush size"
              min={-8}
              max={-2}
              step={0.1}
              value={Math.log2(radius / model.front.span)}
              onChange={(it) => resize(model.front.span * 2 ** it)}
            />
          </Group>
        ) : (
          <Regions id={summary.id} />
        )}
      </div>
    </section>
  );
}
