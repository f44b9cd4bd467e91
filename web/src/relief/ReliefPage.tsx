import { useEffect, useState, type JSX } from "react";
import { Link } from "react-router";
import type { RecordInfo, Summary } from "../api/types";
import { recordUrl, useUrlState } from "../app/urlState";
import { ErrorAlert, Warnings } from "../components/Alerts";
import { useCorrection } from "../components/CorrectionForm";
import { Loading } from "../components/Loading";
import { RecordBar } from "../components/RecordBar";
import { SideButtons } from "../components/SideButtons";
import { ToolbarButton } from "../components/ToolbarButton";
import { DEFAULT_LIGHT } from "../viewer2d/shading";
import { useModel, type Model } from "../viewer3d/model";
import { facing, upVector, viewFromNumbers, viewToNumbers, type View } from "../viewer3d/view";
import { type ViewState } from "../viewer3d/Viewport3d";
import { HitList } from "./HitList";
import { HitPane } from "./HitPane";
import { RegionPane } from "./RegionPane";
import { hitFromText, useSimilarSearch, type SimilarSearch } from "./similarSearch";

/** The view that the URL asks for, if any. */
function requestedView(
  { view, search }: SimilarSearch,
  front: View,
  isComparing: boolean,
): View | undefined {
  const marked = search?.result?.marked;
  if (!marked || (view && !isComparing)) return view;
  const span = (isComparing ? 3.6 : 6) * marked.radius;
  return facing(marked.center, marked.normal, upVector(view ?? front), span);
}

interface Props {
  summary: Summary;
  model: Model;
  isCoarse: boolean;
}

function SimilarView({ summary, model, isCoarse }: Props): JSX.Element {
  const { params } = useUrlState();
  const similar = useSimilarSearch(summary, model.front);
  const selected = hitFromText(params.get("hit"), similar.search?.result?.hits ?? []);
  const wanted = requestedView(similar, model.front, selected !== undefined);
  const [viewState, setViewState] = useState<ViewState>({
    view: wanted ?? model.front,
    light: DEFAULT_LIGHT,
    wantsFit: !wanted,
  });
  // Compared as text, so that only a change of URL overrides the user's camera.
  const wantedText = wanted && JSON.stringify(viewToNumbers(wanted));
  useEffect(() => {
    const view = wantedText && viewFromNumbers(JSON.parse(wantedText) as number[]);
    if (view) setViewState((it) => ({ ...it, view }));
  }, [wantedText]);
  const linked = { similar, viewState, onViewState: setViewState };
  return (
    <div className={selected ? "workspace" : "workspace single"}>
      <RegionPane summary={summary} model={model} isCoarse={isCoarse} {...linked} />
      {selected && <HitPane hit={selected} {...linked} />}
      <HitList similar={similar} selected={selected} />
    </div>
  );
}

export function ReliefPage({ record }: { record: RecordInfo }): JSX.Element {
  const { summary } = record;
  const model = useModel(summary.id);
  const correction = useCorrection(summary);
  return (
    <>
      <RecordBar record={record}>
        {summary.kind === "sherd" && (
          <ToolbarButton component={Link} to={recordUrl(summary)}>
            Laid flat
          </ToolbarButton>
        )}
        <SideButtons summary={summary} correction={correction} />
      </RecordBar>
      <ErrorAlert error={correction.error} />
      <Warnings notices={summary.notices} />
      <Loading query={model}>
        {(it) => (
          <SimilarView
            key={`${summary.side} ${summary.polarity}`}
            summary={summary}
            model={it}
            isCoarse={model.isCoarse}
          />
        )}
      </Loading>
    </>
  );
}
