import { CloseButton, Group } from "@mantine/core";
import { useMemo, type JSX } from "react";
import { Vector3 } from "three";
import { useMayEdit, useShown } from "../api/queries";
import type { Place } from "../api/types";
import { addressOf, pointsToText, useAddress } from "../app/address";
import { Awaited } from "../parts/Awaited";
import { Decide } from "../parts/Decide";
import { PaneTitle } from "../parts/PaneTitle";
import { Hint } from "../parts/Stage";
import { useModel } from "../solid/model";
import { SolidStage, type Look } from "../solid/SolidStage";
import { facing, rounded, upOf, viewToNumbers } from "../solid/view";
import { detailOf } from "./exports";
import { mmPerUnitOf, type Likeness } from "./likeness";
import { decideOnPlace, placeFromQuery } from "./linking";

interface Props {
  place: Place;
  likeness: Likeness;
  look: Look;
  onLook: (change: (look: Look) => Look) => void;
}

/** The view of the place on its own object, where it can be marked in its turn. */
function addressOfPlace(place: Place, { view }: Look): string {
  const { object: id, kind, center, normal, radius } = place;
  const up = upOf(view).transformDirection(placeFromQuery(place));
  return addressOf(
    { kind, id },
    {
      as: "relief",
      at: pointsToText([rounded(new Vector3(...center), radius)]),
      radius: radius.toPrecision(3),
      view: pointsToText([viewToNumbers(facing(center, normal, up, 6 * radius))]),
    },
  );
}

/** A place that was found, laid in the query's frame so that one camera serves both. */
export function PlacePane({ place, likeness, look, onLook }: Props): JSX.Element {
  const { go } = useAddress();
  const mayEdit = useMayEdit();
  const model = useModel(place.object);
  const { data: shown } = useShown("objects", place.object);
  const stageFromFile = useMemo(() => placeFromQuery(place).invert(), [place]);
  const { region, marking: own, search } = likeness;
  const marked = search?.result?.marked;
  const marking = useMemo(
    () => (own.at.length === 0 && marked ? { at: [marked.center], radius: marked.radius } : own),
    [own, marked],
  );
  return (
    <section className="pane" aria-label="The match">
      <Group className="over-stage" gap="xs" wrap="nowrap" justify="space-between">
        <PaneTitle to={addressOfPlace(place, look)}>{place.object}</PaneTitle>
        <CloseButton aria-label="Close the match" onClick={() => go({ hit: null })} />
      </Group>
      <Awaited query={model}>
        {(it) => (
          <SolidStage
            label={`The match on ${place.object}`}
            model={it}
            stageFromFile={stageFromFile}
            mmPerUnit={shown ? mmPerUnitOf(shown.summary) : null}
            marking={marking}
            look={look}
            onLook={onLook}
            isRough={model.isRough}
          />
        )}
      </Awaited>
      <div className="pane-foot">
        <Hint>
          {detailOf(place)}
          {place.mirrored && ", so it is shown in a mirror"}. The two views move together.
          {mayEdit && !region && own.at.length > 0 && " To confirm a match, save the region first."}
        </Hint>
        {region && (
          <Decide
            key={place.center.join()}
            decisions={place.decisions}
            relations={["design", "mould", "paddle", "vessel"]}
            onDecide={(ruling) => decideOnPlace(place, region, marking, ruling)}
          />
        )}
      </div>
    </section>
  );
}
