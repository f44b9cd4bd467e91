import { useInViewport } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, type JSX } from "react";
import { flatOf } from "../flat/flat";
import { boxAround, centreOf, cornersOf } from "../flat/geometry";
import { paintOn, paintOverlay } from "../flat/painting";
import { USUAL_LIGHT } from "../flat/relief";
import { siteColumn } from "../parts/Filters";
import { HitRow, scoreOf } from "../parts/HitRow";
import { Thumbnail } from "../parts/Thumbnail";
import { contextOf } from "../parts/useCanvas";
import { nameOf, type Candidate } from "./candidates";

const SIDE_PX = 92;

/** Where the sherd lies on the whole of what is under it. */
function Placed({ candidate: { under: source, laid } }: { candidate: Candidate }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { data: under } = useQuery(flatOf(source));
  useEffect(() => {
    if (!canvas.current || !under) return;
    const box = boxAround([...cornersOf(under.box), ...laid.outline.flat()]);
    const pxPerMm = (SIDE_PX - 4) / Math.max(box.width, box.height);
    const easel = { context: contextOf(canvas.current), pxPerMm, light: USUAL_LIGHT };
    paintOn(easel, centreOf(box), 2, () =>
      paintOverlay(easel, { under, laid, opacity: 0, hasAgreement: true }),
    );
  }, [under, laid]);
  return <canvas ref={canvas} className="thumbnail" width={2 * SIDE_PX} height={2 * SIDE_PX} />;
}

/** A list may have a thousand, so they are drawn only while they can be seen. */
function Pictures({ candidate }: { candidate: Candidate }): JSX.Element {
  const { ref, inViewport } = useInViewport();
  const { found } = candidate;
  return (
    <span
      ref={ref}
      className="hit-pictures"
      style={{ width: (found.kind === "design" ? 1 : 2) * SIDE_PX }}
    >
      {inViewport && found.kind !== "design" && <Thumbnail kind={found.kind} id={found.id} />}
      {inViewport && <Placed candidate={candidate} />}
    </span>
  );
}

function detailsOf({ match }: Candidate): string[] {
  const site = match.catalog[siteColumn(Object.keys(match.catalog)) ?? ""];
  return [scoreOf(match.score, match.pose.mirrored), ...(site ? [site] : [])];
}

interface Props {
  candidates: Candidate[];
  chosen: Candidate | undefined;
  onChoose: (candidate: Candidate) => void;
}

export function CandidateList({ candidates, chosen, onChoose }: Props): JSX.Element {
  return (
    <ol className="hits" aria-label="Hits">
      {candidates.map((candidate, index) => (
        <HitRow
          key={candidate.found.key}
          title={`${index + 1}. ${nameOf(candidate.found)}`}
          details={detailsOf(candidate)}
          standing={candidate.standing}
          isChosen={candidate === chosen}
          onChoose={() => onChoose(candidate)}
        >
          <Pictures candidate={candidate} />
        </HitRow>
      ))}
    </ol>
  );
}
