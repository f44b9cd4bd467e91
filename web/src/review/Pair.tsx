import { Checkbox, Group } from "@mantine/core";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useState, type JSX } from "react";
import { useShown } from "../api/queries";
import type { Proposal } from "../api/types";
import { addressOf } from "../app/address";
import { Comparison } from "../flat/Comparison";
import { flatOf, stored, type Source } from "../flat/flat";
import { FlatStage } from "../flat/FlatStage";
import { paintFlat } from "../flat/painting";
import { Awaited, EmptyStage } from "../parts/Awaited";
import { PaneTitle } from "../parts/PaneTitle";
import { Hint } from "../parts/Stage";
import { StandingBadge } from "../parts/Standing";
import { figuresOf, nameOf, type Candidate } from "../pattern/candidates";

function Name({ source }: { source: Source }): JSX.Element {
  return <PaneTitle to={addressOf(source)}>{nameOf(source)}</PaneTitle>;
}

interface Props {
  proposal: Proposal;
  evidence: UseQueryResult<Candidate | null>;
}

/** The sherd, and beside it the sherd laid on the design that is proposed. */
export function Pair({ proposal, evidence }: Props): JSX.Element {
  const sherd = stored({ kind: "sherd", id: proposal.object });
  const flat = useQuery(flatOf(sherd));
  const fields = Object.entries(useShown("objects", sherd.id).data?.summary.catalog ?? {});
  const [hasCurves, setCurves] = useState(false);
  return (
    <>
      <section className="pane" aria-label="The sherd">
        <Group className="over-stage">
          <Name source={sherd} />
        </Group>
        <Awaited query={flat}>
          {(it) => (
            <FlatStage
              key={sherd.key}
              label={`The relief of ${sherd.id}`}
              box={it.box}
              paint={(easel) => paintFlat(easel, it, hasCurves)}
              isLit
              isDark
            />
          )}
        </Awaited>
        <Group className="under-stage">
          <Checkbox label="Curves" checked={hasCurves} onChange={() => setCurves(!hasCurves)} />
        </Group>
        <div className="pane-foot short">
          <Hint>
            {fields
              .slice(0, 4)
              .map(([name, value]) => `${name}: ${value}`)
              .join("  ·  ")}
          </Hint>
        </div>
      </section>
      <section className="pane" aria-label="The evidence">
        <Group className="over-stage" gap="xs" wrap="nowrap">
          <Name source={stored({ kind: "design", id: proposal.design })} />
          <StandingBadge standing={proposal.verdict} />
        </Group>
        <Awaited query={evidence}>
          {(it) =>
            it ? (
              <Comparison sherd={it.sherd} under={it.under} laid={it.laid} />
            ) : (
              <EmptyStage>
                <Hint>The two no longer fit each other at all.</Hint>
              </EmptyStage>
            )
          }
        </Awaited>
        <div className="pane-foot short">
          <Hint>{evidence.data && figuresOf(evidence.data.match)}</Hint>
        </div>
      </section>
    </>
  );
}
