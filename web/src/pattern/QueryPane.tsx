import { Button, Checkbox, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Hand, Lasso, SquareDashed } from "lucide-react";
import { useState, type JSX } from "react";
import type { Point } from "../api/types";
import { pointsToText, useAddress } from "../app/address";
import { flatOf, type Flat, type Source } from "../flat/flat";
import { FlatStage } from "../flat/FlatStage";
import { grown, pathOf } from "../flat/geometry";
import { COLOURS, fill, paintFlat, paintPart, stroke, type Easel } from "../flat/painting";
import { Awaited } from "../parts/Awaited";
import { Hint, Tools } from "../parts/Stage";
import type { Candidate } from "./candidates";

const TOOLS = {
  move: { label: "Look", icon: Hand },
  box: { label: "Box", icon: SquareDashed },
  lasso: { label: "Lasso", icon: Lasso },
};

function paintPlaces(easel: Easel, candidates: Candidate[], chosen: Candidate | undefined): void {
  for (const { laid, standing } of candidates) {
    if (standing !== "confirmed" && standing !== "match") continue;
    const outline = pathOf(laid.outline);
    fill(easel, outline, `${COLOURS.agrees}18`);
    stroke(easel, outline, COLOURS.agrees, 1);
  }
  if (!chosen) return;
  const outline = pathOf(chosen.laid.outline);
  fill(easel, outline, "#d6835238");
  stroke(easel, outline, "white", 5);
  stroke(easel, outline, "#b4552d", 3);
}

interface Props {
  query: Source;
  part: Point[];
  candidates: Candidate[];
  chosen: Candidate | undefined;
}

/** The sherd or drawing that is searched with, on which a part can be marked. */
export function QueryPane({ query, part, candidates, chosen }: Props): JSX.Element {
  const { go } = useAddress();
  const flat = useQuery(flatOf(query));
  const isSherd = query.kind === "sherd";
  const [tool, setTool] = useState<keyof typeof TOOLS>("move");
  const [hasExtra, setExtra] = useState(!isSherd);
  const mark = (points: Point[]): void => {
    const corners = points.map((point) => point.map((it) => Number(it.toFixed(1))));
    go({ part: pointsToText(corners) || null, hit: null });
  };
  const paint = (easel: Easel, it: Flat): void => {
    paintFlat(easel, it, hasExtra);
    paintPart(easel, it, part);
    if (!isSherd && hasExtra) paintPlaces(easel, candidates, chosen);
  };
  const subject = isSherd ? "a part" : "a motif";
  return (
    <section className="pane" aria-label={isSherd ? "The sherd" : "The drawing"}>
      <Group className="over-stage" justify="space-between">
        <Tools tools={TOOLS} tool={tool} onChange={setTool} />
        {part.length > 0 && (
          <Button variant="light" size="xs" onClick={() => mark([])}>
            Search with all of it
          </Button>
        )}
      </Group>
      <Awaited query={flat}>
        {(it) => (
          <FlatStage
            label={`${isSherd ? "The relief of" : "The drawing"} ${query.id}`}
            box={grown(it.box, isSherd ? 1 : 1.15)}
            paint={(easel) => paint(easel, it)}
            isLit={isSherd}
            isDark={isSherd}
            tool={tool}
            onMark={mark}
          />
        )}
      </Awaited>
      <Group className="under-stage">
        <Checkbox
          label={isSherd ? "Curves" : "Where the matches lie"}
          checked={hasExtra}
          onChange={() => setExtra(!hasExtra)}
        />
      </Group>
      <div className="pane-foot">
        <Hint>
          {tool === "move"
            ? `${isSherd ? "The light follows the pointer. " : ""}Drag to move and scroll to zoom. To search with ${subject} alone, choose Box or Lasso.`
            : `Drag around ${subject}, and the search starts again with that alone.`}
        </Hint>
      </div>
    </section>
  );
}
