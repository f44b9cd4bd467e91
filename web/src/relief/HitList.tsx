import { Group, Text, Title } from "@mantine/core";
import type { JSX } from "react";
import { designRuling } from "../api/decisions";
import type { SimilarHit } from "../api/types";
import { useUrlState } from "../app/urlState";
import { Filters } from "../components/Filters";
import { formatRank, formatScore, HitRow } from "../components/HitRow";
import { SearchState } from "../components/Progress";
import { SearchOption, ShowMore } from "../components/SearchOption";
import { ExportMenu } from "../export/ExportMenu";
import { Examples } from "./Examples";
import { saveTable } from "./exports";
import { hitToText, MAX_HITS, type SimilarSearch } from "./similarSearch";
import { SizeFilter } from "./SizeFilter";

interface Props {
  similar: SimilarSearch;
  selected: SimilarHit | undefined;
}

/** The hits, best first. */
export function HitList({ similar, selected }: Props): JSX.Element {
  const { push, replace } = useUrlState();
  const { search, top } = similar;
  const result = search?.result;
  const hits = result?.hits ?? [];
  const found = hits.length > 0 && result;
  return (
    <aside className="results" aria-label="Results">
      <Group justify="space-between" className="pane-header">
        <Title order={2}>Similar places</Title>
        <ExportMenu
          actions={{
            "Table of the hits (CSV)": found && (() => saveTable(found)),
          }}
          figures={{
            "Figure of the best hits": found && ((page) => similar.drawFigure({ page })),
            "Figure of this hit":
              selected &&
              ((page) => similar.drawFigure({ layout: "pair", rank: selected.rank, page })),
          }}
        />
      </Group>
      <Group gap="xs">
        <Filters />
        <SizeFilter />
        <SearchOption name="others" label="On other objects only" />
        {similar.region && (
          <SearchOption name="decided" label="Learn from what was confirmed and rejected" />
        )}
      </Group>
      <Examples />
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
          {hits.map((hit, index) => (
            <HitRow
              key={index}
              title={formatRank(hit) + hit.object}
              details={[hit.beyond_top ? "Not among the best" : formatScore(hit)]}
              status={designRuling(hit.decisions) ?? hit.verdict}
              isSelected={hit === selected}
              onSelect={() => (selected ? replace : push)({ hit: hitToText(hit) })}
            >
              <span className="thumbnail">
                {hit.thumbnail && <img src={`data:image/png;base64,${hit.thumbnail.png}`} alt="" />}
              </span>
            </HitRow>
          ))}
        </ol>
        {hits.length >= top && top < MAX_HITS && <ShowMore shown={top} />}
      </div>
    </aside>
  );
}
