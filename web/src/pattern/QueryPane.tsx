import { Button, Checkbox, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Hand, Lasso, SquareDashed } from "lucide-react";
import { useState, type JSX } from "react";
import type { Point } from "../api/types";
import { pointsToText, useUrlState } from "../app/urlState";
import { Loading } from "../components/Loading";
import { Hint } from "../components/typography";
import { ToolPicker } from "../components/Viewport";
import { scaleBox } from "../viewer2d/geometry";
import { paintMatches, paintPattern, paintRegion, type PaintContext } from "../viewer2d/painting";
import { patternQuery, type PatternImage, type Source } from "../viewer2d/PatternImage";
import { Viewport2d } from "../viewer2d/Viewport2d";
import type { Candidate } from "./candidates";

const TOOLS = {
  move: { label: "Look", icon: Hand },
  box: { label: "Box", icon: SquareDashed },
  lasso: { label: "Lasso", icon: Lasso },
};

interface Props {
  query: Source;
  region: Point[];
  candidates: Candidate[];
  selected: Candidate | undefined;
}

/** The query sherd or drawing, on which a region can be selected. */
export function QueryPane({ query, region, candidates, selected }: Props): JSX.Element {
  const { push } = useUrlState();
  const image = useQuery(patternQuery(query));
  const isSherd = query.kind === "sherd";
  const [tool, setTool] = useState<keyof typeof TOOLS>("move");
  const [isAnnotated, setAnnotated] = useState(!isSherd);
  const mark = (points: Point[]): void => {
    const corners = points.map((point) => point.map((it) => Number(it.toFixed(1))));
    push({ part: pointsToText(corners) || null, hit: null });
  };
  const matches = candidates.filter((it) => ["confirmed", "match"].includes(it.status));
  const paint = (ctx: PaintContext, it: PatternImage): void => {
    paintPattern(ctx, it, isAnnotated);
    paintRegion(ctx, it, region);
    // Only sherds are laid on the query. Against other designs, it is the query that moves.
    if (!isSherd && isAnnotated && candidates[0]?.found.kind === "sherd")
      paintMatches(ctx, matches, selected);
  };
  const subject = isSherd ? "a part" : "a motif";
  return (
    <section className="pane" aria-label={isSherd ? "The sherd" : "The drawing"}>
      <Group className="pane-header" justify="space-between">
        <ToolPicker tools={TOOLS} tool={tool} onChange={setTool} />
        {region.length > 0 && (
          <Button variant="light" size="xs" onClick={() => mark([])}>
            Search with all of it
          </Button>
        )}
      </Group>
      <Loading query={image}>
        {(it) => (
          <Viewport2d
            label={`${isSherd ? "The relief of" : "The drawing"} ${query.id}`}
            box={scaleBox(it.box, isSherd ? 1 : 1.15)}
            paint={(ctx) => paint(ctx, it)}
            isLit={isSherd}
            isDark={isSherd}
            tool={tool}
            onMark={mark}
          />
        )}
      </Loading>
      <Group className="pane-controls">
        <Checkbox
          label={isSherd ? "Curves" : "Where the matches lie"}
          checked={isAnnotated}
          onChange={() => setAnnotated(!isAnnotated)}
        />
      </Group>
      <div className="pane-footer">
        <Hint>
          {tool === "move"
            ? `${isSherd ? "The light follows the pointer. " : ""}Drag to move and scroll to zoom. To search with ${subject} alone, choose Box or Lasso.`
            : `Drag around ${subject}, and the search starts again with that alone.`}
        </Hint>
      </div>
    </section>
  );
}
