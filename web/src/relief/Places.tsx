import { Button, Group, Text, Title } from "@mantine/core";
import type { JSX } from "react";
import { rulingOf } from "../api/deciding";
import type { Place, PlacePicture } from "../api/types";
import { useAddress } from "../app/address";
import { ExportMenu } from "../export/ExportMenu";
import { Filters } from "../parts/Filters";
import { HitRow } from "../parts/HitRow";
import { SearchOption } from "../parts/SearchOption";
import { SearchState } from "../parts/Working";
import { detailOf, savePlaces, saveTable } from "./exports";
import { MOST_PLACES, type Likeness } from "./likeness";

function Picture({ of }: { of: PlacePicture | null | undefined }): JSX.Element {
  return (
    <span className="thumbnail">
      {of && <img src={`data:image/png;base64,${of.png}`} alt="" />}
    </span>
  );
}

/** The places that were found, best first. */
export function Places({
  likeness,
  chosen,
}: {
  likeness: Likeness;
  chosen: Place | undefined;
}): JSX.Element {
  const { go, amend } = useAddress();
  const { search, top } = likeness;
  const result = search?.result;
  const hits = result?.hits ?? [];
  const found = hits.length > 0 && result;
  return (
    <aside className="results" aria-label="Results">
      <Group justify="space-between" className="over-stage">
        <Title order={2}>Similar places</Title>
        <ExportMenu
          actions={{
            "Table of the hits (CSV)": found && (() => saveTable(found)),
            "Figure of the best hits (PNG)": found && (() => savePlaces(found, hits)),
            "Figure of this hit (PNG)": found && chosen && (() => savePlaces(found, [chosen])),
          }}
        />
      </Group>
      <Group gap="xs">
        <Filters />
        <SearchOption name="others" label="On other objects only" />
      </Group>
      {search ? (
        <SearchState search={search} />
      ) : (
        <Text size="sm">
          Choose Circle or Brush and mark a motif. What is like it, on any object, appears here.
        </Text>
      )}
      {result && !result.featureless && !found && <Text size="sm">Nothing is like it.</Text>}
      <div className="scrolling">
        <ol className="hits tiles" aria-label="Hits">
          {hits.map((place, index) => (
            <HitRow
              key={index}
              title={`${index + 1}. ${place.object}`}
              details={[detailOf(place)]}
              standing={rulingOf(place.decisions)}
              isChosen={place === chosen}
              onChoose={() => (chosen ? amend : go)({ hit: String(index + 1) })}
            >
              <Picture of={place.thumbnail} />
            </HitRow>
          ))}
        </ol>
        {hits.length >= top && top < MOST_PLACES && (
          <Button variant="subtle" fullWidth onClick={() => amend({ top: String(2 * top) })}>
            Show more
          </Button>
        )}
      </div>
    </aside>
  );
}
