import { useInViewport } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, type JSX } from "react";
import { siteColumn } from "../components/Filters";
import { formatRank, formatScore, HitRow } from "../components/HitRow";
import { Thumbnail } from "../components/Thumbnail";
import { getContext2d } from "../components/useCanvas";
import { boxCentre } from "../viewer2d/geometry";
import { overlayBounds, paintOn, paintOverlay } from "../viewer2d/painting";
import { patternQuery } from "../viewer2d/PatternImage";
import { DEFAULT_LIGHT } from "../viewer2d/shading";
import { displayName, type Candidate } from "./candidates";

const SIDE_PX = 92;

/** Shows where the sherd lies on the whole of the fixed image. */
function OverlayThumbnail({ candidate }: { candidate: Candidate }): JSX.Element {
  const { overlay } = candidate;
  const canvas = useRef<HTMLCanvasElement>(null);
  const { data: fixed } = useQuery(patternQuery(candidate.fixed));
  useEffect(() => {
    if (!canvas.current || !fixed) return;
    const box = overlayBounds(fixed, overlay);
    const pxPerMm = (SIDE_PX - 4) / Math.max(box.width, box.height);
    const ctx = { context: getContext2d(canvas.current), pxPerMm, light: DEFAULT_LIGHT };
    paintOn(ctx, boxCentre(box), 2, () =>
      paintOverlay(ctx, { fixed, overlay, opacity: 0, hasAgreement: true }),
    );
  }, [fixed, overlay]);
  return <canvas ref={canvas} className="thumbnail" width={2 * SIDE_PX} height={2 * SIDE_PX} />;
}

/** Rendered only while visible, since a list may have a thousand hits. */
function Thumbnails({ candidate }: { candidate: Candidate }): JSX.Element {
  const { ref, inViewport } = useInViewport();
  const { found } = candidate;
  return (
    <span
      ref={ref}
      className="hit-images"
      style={{ width: (found.kind === "design" ? 1 : 2) * SIDE_PX }}
    >
      {inViewport && found.kind !== "design" && <Thumbnail kind={found.kind} id={found.id} />}
      {inViewport && <OverlayThumbnail candidate={candidate} />}
    </span>
  );
}

function listDetails({ match, isElsewhere }: Candidate): string[] {
  const site = match.catalog[siteColumn(Object.keys(match.catalog)) ?? ""];
  return [
    formatScore({ ...match.pose, score: match.score }),
    ...(site ? [site] : []),
    ...(match.is_own_sherd ? ["Part of the reconstruction"] : []),
    ...(match.beyond_top ? ["Not among the best"] : []),
    ...(isElsewhere ? ["Confirmed at another placement"] : []),
  ];
}

interface Props {
  candidates: Candidate[];
  selected: Candidate | undefined;
  onSelect: (candidate: Candidate) => void;
}

export function CandidateList({ candidates, selected, onSelect }: Props): JSX.Element {
  return (
    <ol className="hits" aria-label="Hits">
      {candidates.map((candidate) => (
        <HitRow
          key={candidate.found.key}
          title={formatRank(candidate.match) + displayName(candidate.found)}
          details={listDetails(candidate)}
          status={candidate.status}
          isSelected={candidate === selected}
          onSelect={() => onSelect(candidate)}
        >
          <Thumbnails candidate={candidate} />
        </HitRow>
      ))}
    </ol>
  );
}
