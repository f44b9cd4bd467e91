import { Group, SegmentedControl } from "@mantine/core";
import type { JSX } from "react";
import { decide } from "../api/decisions";
import type { Decision, FigureRequest } from "../api/types";
import { compareUrl } from "../app/places";
import { recordUrl, useUrlState } from "../app/urlState";
import { DecisionPanel } from "../components/DecisionPanel";
import { Filters } from "../components/Filters";
import { EmptyViewport } from "../components/Loading";
import { StatusBadge } from "../components/MatchStatus";
import { SearchState } from "../components/Progress";
import { SearchOption, ShowMore } from "../components/SearchOption";
import { Hint, PaneTitle, TextLink } from "../components/typography";
import { ExportMenu } from "../export/ExportMenu";
import type { DrawFigure } from "../export/FigureDialog";
import { Comparison } from "../viewer2d/Comparison";
import type { Source } from "../viewer2d/PatternImage";
import { CandidateList } from "./CandidateList";
import { displayName, formatMetrics, MAX_HITS, useCandidates, type Candidate } from "./candidates";
import { saveTable } from "./exports";
import { QueryPane } from "./QueryPane";
import { SearchSummary, SiteCounts } from "./SiteCounts";

/** What a sherd and a drawing can be searched among. The first is the default. */
const AMONG = {
  sherd: [
    { value: "designs", label: "Designs" },
    { value: "sherds", label: "Other sherds" },
  ],
  design: [
    { value: "sherds", label: "Sherds" },
    { value: "designs", label: "Like designs" },
  ],
};

interface EvidenceProps {
  hit: Candidate;
  isStored: boolean;
  /** Those of the search, which a decision records. */
  options: Record<string, string> | undefined;
}

function EvidencePane({ hit, isStored, options }: EvidenceProps): JSX.Element {
  const { found, sherd, fixed, match, overlay, decisions, isElsewhere, status } = hit;
  const pair = JSON.stringify([sherd.key, fixed.key]);
  return (
    <section className="pane" aria-label="The evidence">
      <Group className="pane-header" gap="xs" wrap="nowrap">
        <PaneTitle to={recordUrl(found)}>{displayName(found)}</PaneTitle>
        <StatusBadge status={status} />
      </Group>
      <Comparison sherd={sherd} fixed={fixed} overlay={overlay} />
      <div className="pane-footer">
        <Hint>
          {formatMetrics(match)}{" "}
          {isStored && fixed.kind === "sherd" && (
            <TextLink inherit to={compareUrl({ name: sherd.key }, { name: fixed.key })}>
              Look for a crack
            </TextLink>
          )}
        </Hint>
        {isStored && (
          <DecisionPanel
            key={pair}
            pair={pair}
            decisions={decisions}
            isElsewhere={isElsewhere}
            relations={
              fixed.kind === "design" ? ["design", "paddle"] : ["design", "paddle", "vessel"]
            }
            onDecide={(it) =>
              decide({ ...it, first: sherd.key, second: fixed.key, pose: match.pose, options })
            }
          />
        )}
      </div>
    </section>
  );
}

interface Props {
  query: Source;
  /** The current decisions on the query. Undefined if it is not stored, so cannot be decided on. */
  decisions?: Decision[];
}

/** A sherd or drawing, its ranked hits, and the evidence for the selected hit. */
export function MatchView({ query, decisions }: Props): JSX.Element {
  const { params, push, replace } = useUrlState();
  const all = useCandidates(query, decisions ?? []);
  const { search, candidates, region, seeksDesigns, top } = all;
  const hit = params.get("hit");
  // If the URL's hit is missing, select nothing: a substitute might be confirmed by mistake.
  const selected = hit === null ? candidates[0] : candidates.find((it) => it.found.id === hit);
  const among = AMONG[query.kind === "sherd" ? "sherd" : "design"];
  const hasHits = candidates.length > 0;
  const madeWith = search.result?.made_with;
  const figure =
    (request: FigureRequest): DrawFigure =>
    (page) =>
      all.drawFigure({ ...request, page });
  const actions = {
    "Table of the hits (CSV)": hasHits && (() => saveTable(query, candidates, madeWith ?? {})),
  };
  const figures = {
    "Figure of the best hits": hasHits && figure({}),
    "Figure of this hit": selected && figure({ layout: "pair", hit: selected.found.id }),
    ...(query.kind === "design" &&
      !seeksDesigns && {
        "Figure of all its sherds in place": hasHits && figure({ layout: "in-place" }),
      }),
  };
  return (
    <div className="workspace">
      <QueryPane query={query} region={region} candidates={candidates} selected={selected} />
      {selected ? (
        <EvidencePane
          hit={selected}
          isStored={decisions !== undefined}
          options={madeWith?.options}
        />
      ) : (
        <div className="pane">
          <div className="pane-header" />
          <EmptyViewport>
            <Hint>
              {hit !== null && search.result
                ? `${hit} is not among these hits. Choose one, or show more.`
                : "Each hit is shown here, with the sherd laid in place."}
            </Hint>
          </EmptyViewport>
          <div className="pane-controls" />
          <div className="pane-footer" />
        </div>
      )}
      <aside className="results" aria-label="Results">
        <Group justify="space-between" className="pane-header">
          <SegmentedControl
            aria-label="Search among"
            size="xs"
            data={among}
            value={seeksDesigns ? "designs" : "sherds"}
            onChange={(value) =>
              push({ among: value === among[0]?.value ? null : value, hit: null, top: null })
            }
          />
          <ExportMenu actions={actions} figures={figures} />
        </Group>
        <Group gap="xs">
          {!seeksDesigns && <Filters />}
          <SearchOption name="mirror" label="Try mirror images too" />
        </Group>
        <SearchState search={search} />
        {search.result && <SearchSummary {...all} />}
        <div className="scrolling">
          {!seeksDesigns && <SiteCounts candidates={candidates} />}
          <CandidateList
            candidates={candidates}
            selected={selected}
            onSelect={(it) => replace({ hit: it.found.id })}
          />
          {candidates.length >= top && candidates.length < MAX_HITS && (
            <ShowMore shown={candidates.length} />
          )}
        </div>
      </aside>
    </div>
  );
}
