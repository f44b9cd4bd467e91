import { Button } from "@mantine/core";
import { useEffect, useState, type JSX } from "react";
import { Link } from "react-router";
import type { Shown, Summary } from "../api/types";
import { addressOf, useAddress } from "../app/address";
import { USUAL_LIGHT } from "../flat/relief";
import { Awaited } from "../parts/Awaited";
import { RecordBar } from "../parts/RecordBar";
import { useModel, type Model } from "../solid/model";
import { type Look } from "../solid/SolidStage";
import { facing, upOf, viewFromNumbers, viewToNumbers, type View } from "../solid/view";
import { useLikeness, type Likeness } from "./likeness";
import { MarkingPane } from "./MarkingPane";
import { PlacePane } from "./PlacePane";
import { Places } from "./Places";

/** Where the address says that the camera should be, if anywhere. */
function viewWanted(
  { view, search }: Likeness,
  front: View,
  isComparing: boolean,
): View | undefined {
  const marked = search?.result?.marked;
  if (!marked || (view && !isComparing)) return view;
  const span = (isComparing ? 3.6 : 6) * marked.radius;
  return facing(marked.center, marked.normal, upOf(view ?? front), span);
}

interface Props {
  summary: Summary;
  model: Model;
  isRough: boolean;
}

function Bench({ summary, model, isRough }: Props): JSX.Element {
  const { params } = useAddress();
  const likeness = useLikeness(summary, model.front);
  const chosen = likeness.search?.result?.hits[Number(params.get("hit")) - 1];
  const wanted = viewWanted(likeness, model.front, chosen !== undefined);
  const [look, setLook] = useState<Look>({
    view: wanted ?? model.front,
    light: USUAL_LIGHT,
    wantsFit: !wanted,
  });
  // As text, so that only a change of the address takes the camera out of the user's hands.
  const wantedText = wanted && JSON.stringify(viewToNumbers(wanted));
  useEffect(() => {
    const view = wantedText && viewFromNumbers(JSON.parse(wantedText) as number[]);
    if (view) setLook((it) => ({ ...it, view }));
  }, [wantedText]);
  const linked = { likeness, look, onLook: setLook };
  return (
    <div className={chosen ? "bench" : "bench single"}>
      <MarkingPane summary={summary} model={model} isRough={isRough} {...linked} />
      {chosen && <PlacePane place={chosen} {...linked} />}
      <Places likeness={likeness} chosen={chosen} />
    </div>
  );
}

export function ReliefPage({ shown }: { shown: Shown }): JSX.Element {
  const { summary } = shown;
  const model = useModel(summary.id);
  return (
    <>
      <RecordBar shown={shown}>
        {summary.kind === "sherd" && (
          <Button variant="default" size="xs" component={Link} to={addressOf(summary)}>
            Laid flat
          </Button>
        )}
      </RecordBar>
      <Awaited query={model}>
        {(it) => <Bench summary={summary} model={it} isRough={model.isRough} />}
      </Awaited>
    </>
  );
}
