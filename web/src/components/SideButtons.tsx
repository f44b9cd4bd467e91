import { Check, FlipHorizontal2 } from "lucide-react";
import type { JSX } from "react";
import { useMayEdit } from "../api/queries";
import type { Summary } from "../api/types";
import type { CorrectionState } from "./CorrectionForm";
import { ToolbarButton } from "./ToolbarButton";

interface Props {
  summary: Summary;
  correction: CorrectionState;
}

/** Takes a scan's other side, or settles a doubt in favour of the one in use. */
export function SideButtons({ summary, correction }: Props): JSX.Element | null {
  if (!useMayEdit()) return null;
  const isPicture = summary.mm_per_px !== null;
  return (
    <>
      {summary.side_in_doubt && (
        <ToolbarButton
          icon={Check}
          disabled={correction.isPending}
          onClick={() => correction.correct({ keep_side: true })}
        >
          Keep this side
        </ToolbarButton>
      )}
      <ToolbarButton
        icon={FlipHorizontal2}
        loading={correction.isPending}
        title={`${isPicture ? "Swap high and low" : "Use its other side"}, for everyone. Press again to go back.`}
        onClick={() => correction.correct({ flip: true })}
      >
        {isPicture ? "Invert" : "Turn over"}
      </ToolbarButton>
    </>
  );
}
