import { Button, Group, SegmentedControl, Text, Title } from "@mantine/core";
import type { JSX } from "react";
import { decide } from "../api/deciding";
import type { Decision } from "../api/types";
import { addressOf, useAddress } from "../app/address";
import { ExportMenu } from "../export/ExportMenu";
import { Comparison } from "../flat/Comparison";
import type { Source } from "../flat/flat";
import { EmptyStage } from "../parts/Awaited";
import { Decide } from "../parts/Decide";
import { Filters } from "../parts/Filters";
import { PaneTitle } from "../parts/PaneTitle";
import { SearchOption } from "../parts/SearchOption";
import { Hint } from "../parts/Stage";
import { StandingBadge } from "../parts/Standing";
import { SearchState } from "../parts/Working";
import { CandidateList } from "./CandidateList";
import {
  figuresOf,
  MOST_HITS,
  nameOf,
  useCandidates,
  type Candidate,
  type Candidates,
} from "./candidates";
import { saveMatch, saveRanking, saveTable } from "./exports";
import { QueryPane } from "./QueryPane";
import { isCounted, SiteCounts } from "./SiteCounts";

function EvidencePane({
  candidate,
  isStored,
}: {
  candidate: Candidate;
  isStored: boolean;
}): JSX.Element {
  const { found, sherd, under, match, laid, decisions, standing } = candidate;
  return (
    <section className="pane" aria-label="The evidence">
      <Group className="over-stage" gap="xs" wrap="nowrap">
        <PaneTitle to={addressOf(found)}>{nameOf(found)}</PaneTitle>
        <StandingBadge standing={standing} />
      </Group>
      <Comparison sherd={sherd} under={under} laid={laid} />
      <div className="pane-foot">
        <Hint>{figuresOf(match)}</Hint>
        {isStored && (
          <Decide
            key={found.key}
            decisions={decisions}
            relations={
              under.kind === "design" ? ["design", "paddle"] : ["design", "paddle", "vessel"]
            }
            onDecide={(ruling) =>
              decide({ ...ruling, first: sherd.key, second: under.key, pose: match.pose })
            }
          />
        )}
      </div>
    </section>
  );
}

function Outcome({ candidates, seeksDesigns }: Candidates): JSX.Element | null {
  const likely = candidates.filter(isCounted).length;
  if (likely >= MOST_HITS)
    return <Text size="sm">These are the best {MOST_HITS}. Filter them to count the rest.</Text>;
  if (likely > 0) return null;
  const sought = seeksDesigns ? "design" : "sherd";
  return (
    <Text size="sm">
      No {sought} matches{candidates.length > 0 && " better than by chance. These come nearest"}.
    </Text>
  );
}

interface Props {
  query: Source;
  /** Those that stand on it. None for a file that is not stored, which cannot be decided on. */
  decisions?: Decision[];
}

/** A sherd or drawing, its ranked hits, and the evidence for the one that is chosen. */
export function Bench({ query, decisions }: Props): JSX.Element {
  const { params, go, amend } = useAddress();
  const all = useCandidates(query, decisions ?? []);
  const { search, candidates, part, seeksDesigns, top } = all;
  const hit = params.get("hit");
  // Never another in the place of the one that the address names, since it might be confirmed.
  const chosen = hit === null ? candidates[0] : candidates.find((it) => it.found.id === hit);
  return (
    <div className="bench">
      <QueryPane query={query} part={part} candidates={candidates} chosen={chosen} />
      {chosen ? (
        <EvidencePane candidate={chosen} isStored={decisions !== undefined} />
      ) : (
        <div className="pane">
          <div className="over-stage" />
          <EmptyStage>
            <Hint>
              {hit !== null && search.result
                ? `${hit} is not among these hits. Choose one, or show more.`
                : "Each hit is shown here, with the sherd laid in place."}
            </Hint>
          </EmptyStage>
          <div className="under-stage" />
          <div className="pane-foot" />
        </div>
      )}
      <aside className="results" aria-label="Results">
        <Group justify="space-between" className="over-stage">
          {query.kind === "sherd" ? (
            <SegmentedControl
              aria-label="Search among"
              size="xs"
              data={[
                { value: "designs", label: "Designs" },
                { value: "sherds", label: "Other sherds" },
              ]}
              value={seeksDesigns ? "designs" : "sherds"}
              onChange={(among) =>
                go({ among: among === "sherds" ? among : null, hit: null, top: null })
              }
            />
          ) : (
            <Title order={2}>Sherds</Title>
          )}
          <ExportMenu
            actions={{
              "Table of the hits (CSV)":
                candidates.length > 0 && (() => saveTable(query, candidates)),
              "Figure of the best hits (PNG)":
                candidates.length > 0 && (() => saveRanking(query, part, candidates)),
              "Figure of this hit (PNG)": chosen && (() => saveMatch(chosen)),
            }}
          />
        </Group>
        <Group gap="xs">
          {!seeksDesigns && <Filters />}
          <SearchOption name="mirror" label="Try mirror images too" />
        </Group>
        <SearchState search={search} />
        {search.result && <Outcome {...all} />}
        <div className="scrolling">
          {!seeksDesigns && <SiteCounts candidates={candidates} />}
          <CandidateList
            candidates={candidates}
            chosen={chosen}
            onChoose={(it) => amend({ hit: it.found.id })}
          />
          {candidates.length >= top && candidates.length < MOST_HITS && (
            <Button
              variant="subtle"
              fullWidth
              onClick={() => amend({ top: String(2 * candidates.length) })}
            >
              Show more
            </Button>
          )}
        </div>
      </aside>
    </div>
  );
}
