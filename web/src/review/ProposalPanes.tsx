import { Checkbox, Group } from "@mantine/core";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useState, type JSX } from "react";
import { useRecord } from "../api/queries";
import type { Proposal } from "../api/types";
import { recordUrl } from "../app/urlState";
import { ComparisonPanes } from "../compare/ComparisonPanes";
import { EmptyViewport, Loading } from "../components/Loading";
import { StatusBadge } from "../components/MatchStatus";
import { Hint, PaneTitle } from "../components/typography";
import { displayName, formatMetrics } from "../pattern/candidates";
import { Comparison } from "../viewer2d/Comparison";
import { paintPattern } from "../viewer2d/painting";
import { patternQuery, storedSource } from "../viewer2d/PatternImage";
import { Viewport2d } from "../viewer2d/Viewport2d";
import { isOfCasts, proposalKey, targetOf } from "./proposals";
import type { Evidence } from "./useQueue";

interface Props {
  proposal: Proposal;
  evidence: UseQueryResult<Evidence>;
}

/** The sherd, and beside it the sherd overlaid on the proposed design or sherd. */
function SherdPanes({ proposal, evidence }: Props): JSX.Element {
  const sherd = storedSource({ kind: "sherd", id: proposal.object });
  const target = storedSource(targetOf(proposal));
  const image = useQuery(patternQuery(sherd));
  const catalog = useRecord("objects", sherd.id).data?.summary.catalog ?? {};
  const fields = Object.entries(catalog).map(([name, value]) => `${name}: ${value}`);
  const [hasCurves, setCurves] = useState(false);
  return (
    <>
      <section className="pane" aria-label="The sherd">
        <Group className="pane-header">
          <PaneTitle to={recordUrl(sherd)}>{displayName(sherd)}</PaneTitle>
        </Group>
        <Loading query={image}>
          {(it) => (
            <Viewport2d
              key={sherd.key}
              label={`The relief of ${sherd.id}`}
              box={it.box}
              paint={(ctx) => paintPattern(ctx, it, hasCurves)}
              isLit
              isDark
            />
          )}
        </Loading>
        <Group className="pane-controls">
          <Checkbox label="Curves" checked={hasCurves} onChange={() => setCurves(!hasCurves)} />
        </Group>
        <div className="pane-footer short">
          <Hint>{fields.slice(0, 4).join("  ·  ")}</Hint>
        </div>
      </section>
      <section className="pane" aria-label="The evidence">
        <Group className="pane-header" gap="xs" wrap="nowrap">
          <PaneTitle to={recordUrl(target)}>{displayName(target)}</PaneTitle>
          <StatusBadge status={proposal.verdict} />
        </Group>
        <Loading query={evidence}>
          {({ candidate: it }) =>
            it ? (
              <Comparison sherd={it.sherd} fixed={it.fixed} overlay={it.overlay} />
            ) : (
              <EmptyViewport>
                <Hint>The two no longer fit each other at all.</Hint>
              </EmptyViewport>
            )
          }
        </Loading>
        <div className="pane-footer short">
          <Hint>{evidence.data?.candidate && formatMetrics(evidence.data.candidate.match)}</Hint>
        </div>
      </section>
    </>
  );
}

export function ProposalPanes({ proposal, evidence }: Props): JSX.Element {
  if (!isOfCasts(proposal)) return <SherdPanes proposal={proposal} evidence={evidence} />;
  const casts = evidence.data?.casts;
  if (casts) return <ComparisonPanes key={proposalKey(proposal)} compared={casts} />;
  return (
    <div className="pane two-panes">
      <Loading query={evidence}>{() => <EmptyViewport>{null}</EmptyViewport>}</Loading>
    </div>
  );
}
