import { Button, CloseButton, Group } from "@mantine/core";
import { useMemo, type JSX } from "react";
import { Link } from "react-router";
import { Vector3 } from "three";
import { useMayEdit, useRecord } from "../api/queries";
import type { SimilarHit } from "../api/types";
import { compareUrl } from "../app/places";
import { pointsToText, recordUrl, useUrlState } from "../app/urlState";
import { DecisionPanel } from "../components/DecisionPanel";
import { formatScore } from "../components/HitRow";
import { Loading } from "../components/Loading";
import { Hint, PaneTitle } from "../components/typography";
import { useModel } from "../viewer3d/model";
import { facing, roundPoint, upVector, viewToNumbers } from "../viewer3d/view";
import { Viewport3d, type LinkedView, type ViewState } from "../viewer3d/Viewport3d";
import { ExampleButtons, placeOfHit } from "./Examples";
import { decideOnHit, hitFromQuery } from "./hitDecisions";
import { getMmPerUnit, hitToText, type SimilarSearch } from "./similarSearch";

interface Props extends LinkedView {
  hit: SimilarHit;
  similar: SimilarSearch;
}

/** The URL of the hit's own object, with the hit as the query region. */
function hitUrl(hit: SimilarHit, { view }: ViewState): string {
  const { object: id, kind, center, normal, radius } = hit;
  const up = upVector(view).transformDirection(hitFromQuery(hit));
  const at = pointsToText([roundPoint(new Vector3(...center), radius)]);
  const camera = pointsToText([viewToNumbers(facing(center, normal, up, 6 * radius))]);
  return recordUrl({ kind, id }, { as: "relief", at, radius: radius.toPrecision(3), view: camera });
}

/** Shows a hit transformed into the query's frame, so that one camera serves both viewports. */
export function HitPane({ hit, similar, viewState, onViewState }: Props): JSX.Element {
  const { push } = useUrlState();
  const mayEdit = useMayEdit();
  const model = useModel(hit.object);
  const { data: record } = useRecord("objects", hit.object);
  const sceneFromFile = useMemo(() => hitFromQuery(hit).invert(), [hit]);
  const { region, selection: own, search } = similar;
  const marked = search?.result?.marked;
  const pair = JSON.stringify([region?.name, hitToText(hit)]);
  const selection = useMemo(
    () => (own.at.length === 0 && marked ? { at: [marked.center], radius: marked.radius } : own),
    [own, marked],
  );
  return (
    <section className="pane" aria-label="The match">
      <Group className="pane-header" gap="xs" wrap="nowrap" justify="space-between">
        <PaneTitle to={hitUrl(hit, viewState)}>{hit.object}</PaneTitle>
        <CloseButton aria-label="Close the match" onClick={() => push({ hit: null })} />
      </Group>
      <Loading query={model}>
        {(it) => (
          <Viewport3d
            label={`The match on ${hit.object}`}
            model={it}
            sceneFromFile={sceneFromFile}
            mmPerUnit={record ? getMmPerUnit(record.summary) : null}
            selection={selection}
            viewState={viewState}
            onViewState={onViewState}
            isCoarse={model.isCoarse}
          />
        )}
      </Loading>
      <Group className="pane-controls" gap="xs">
        <ExampleButtons hit={hit} />
        <Button
          size="xs"
          variant="default"
          component={Link}
          to={compareUrl(
            { name: `object:${search?.result?.query ?? ""}`, ...selection },
            placeOfHit(hit),
          )}
        >
          Compare
        </Button>
      </Group>
      <div className="pane-footer">
        <Hint>
          {hit.beyond_top
            ? `Not among the best${hit.mirrored ? " · mirrored" : ""}`
            : formatScore(hit)}
          {hit.mirrored && ", so it is shown in a mirror"}.
          {hit.size_ratio !== null && ` It is ${hit.size_ratio.toFixed(2)} of the size.`} The two
          views move together.
          {mayEdit && !region && own.at.length > 0 && " To confirm a match, save the region first."}
        </Hint>
        {region && (
          <DecisionPanel
            key={pair}
            pair={pair}
            decisions={hit.decisions}
            relations={["design", "mould", "paddle", "vessel"]}
            onDecide={(decision) =>
              decideOnHit(hit, region, selection, {
                ...decision,
                options: search?.result?.made_with.options,
              })
            }
          />
        )}
      </div>
    </section>
  );
}
