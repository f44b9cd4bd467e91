import { Button, Group, Slider, Text } from "@mantine/core";
import { Brush, CircleDot, Rotate3d } from "lucide-react";
import { useState, type JSX } from "react";
import { useMayEdit } from "../api/queries";
import type { Summary } from "../api/types";
import { useAddress } from "../app/address";
import { Hint, Tools } from "../parts/Stage";
import type { Marking, Model } from "../solid/model";
import { SolidStage, type Look } from "../solid/SolidStage";
import { markedAs, mmPerUnitOf, type Likeness } from "./likeness";
import { MOST_DABS, useDrafting } from "./pens";
import { Regions, SaveRegion } from "./Regions";

const TOOLS = {
  turn: { label: "Turn", icon: Rotate3d },
  circle: { label: "Circle", icon: CircleDot },
  brush: { label: "Brush", icon: Brush },
};
type Tool = keyof typeof TOOLS;

const HINTS: Record<Tool, string> = {
  turn: "Drag to turn, Shift-drag or use two fingers to move, and scroll to zoom.",
  circle: "Press on the middle of a motif, and drag out to its edge.",
  brush: "Paint over a motif, in as many strokes as you like. Then press Search.",
};

interface Props {
  summary: Summary;
  model: Model;
  isRough: boolean;
  likeness: Likeness;
  look: Look;
  onLook: (change: (look: Look) => Look) => void;
}

/** The object that is searched with, and the tools to mark it. */
export function MarkingPane({
  summary,
  model,
  isRough,
  likeness,
  look,
  onLook,
}: Props): JSX.Element {
  const { go } = useAddress();
  const mayEdit = useMayEdit();
  const [tool, setTool] = useState<Tool>("turn");
  const [radius, setRadius] = useState(1);
  const { draft, setDraft, circle, brush } = useDrafting(search);
  function search(marking: Marking | "whole" | null): void {
    setDraft(undefined);
    setTool("turn");
    go(markedAs(marking, look.view));
  }
  const resize = (it: number): void => {
    const size = Number(it.toPrecision(3));
    setRadius(size);
    if (draft) setDraft({ ...draft, radius: size });
  };
  const choose = (it: Tool): void => {
    // A painting stays while the object is turned, to be carried on around a bend.
    if (it === "circle") setDraft(undefined);
    if (it === "brush" && !draft) resize(look.view.span / 25);
    setTool(it);
  };
  const painting = tool !== "circle" && draft && draft.at.length > 0 && draft;
  const { marking, region } = likeness;
  return (
    <section className="pane" aria-label="The object">
      <Group className="over-stage" gap="xs">
        <Tools tools={TOOLS} tool={tool} onChange={choose} />
        <span style={{ flex: 1 }} />
        {painting && (
          <Button size="xs" onClick={() => search(painting)}>
            Search
          </Button>
        )}
        {!painting && mayEdit && !region && marking.at.length > 0 && (
          <SaveRegion id={summary.id} marking={marking} />
        )}
        {painting || likeness.search ? (
          <Button
            variant="default"
            size="xs"
            onClick={() => (painting ? setDraft(undefined) : search(null))}
          >
            Clear
          </Button>
        ) : (
          <Button
            variant="default"
            size="xs"
            title="For a fragment"
            onClick={() => search("whole")}
          >
            Search with all of it
          </Button>
        )}
      </Group>
      <SolidStage
        label={`${summary.id} in 3D`}
        model={model}
        mmPerUnit={mmPerUnitOf(summary)}
        marking={draft ?? marking}
        look={look}
        onLook={onLook}
        pen={tool === "brush" ? brush(radius) : circle}
        isMarking={tool !== "turn"}
        isRough={isRough}
      />
      <div className="pane-foot">
        <Hint>
          {painting && painting.at.length >= MOST_DABS
            ? "That is all that one region can hold. Use a larger brush."
            : HINTS[tool]}
        </Hint>
        {tool === "brush" ? (
          <Group gap="xs" maw={320}>
            <Text size="sm">Brush size</Text>
            <Slider
              flex={1}
              size="sm"
              thumbSize={18}
              thumbLabel="Brush size"
              label={null}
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
