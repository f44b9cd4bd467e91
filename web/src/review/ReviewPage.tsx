import { Anchor, Button, Group, Kbd, Loader, SegmentedControl, Text, Title } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { ListChecks } from "lucide-react";
import type { JSX } from "react";
import { Link } from "react-router";
import { fetchFile } from "../api/client";
import { useMayEdit } from "../api/queries";
import type { Proposal } from "../api/types";
import { compareUrl } from "../app/places";
import { recordUrl, useUrlState } from "../app/urlState";
import { ErrorAlert } from "../components/Alerts";
import { Filters } from "../components/Filters";
import { Loading } from "../components/Loading";
import { StatusBadge } from "../components/MatchStatus";
import { Heading, Hint, TextLink } from "../components/typography";
import { ExportMenu } from "../export/ExportMenu";
import { catalogCells, save, saveCsv, type Row } from "../export/files";
import { ProposalPanes } from "./ProposalPanes";
import {
  allProposals,
  describePair,
  isOfCasts,
  proposalKey,
  useBatches,
  type Batches,
  type Selection,
} from "./proposals";
import { drawProposal, MAX_LISTED, useQueue, type Queue } from "./useQueue";

const DONE = {
  confirmed: "Confirmed",
  rejected: "Rejected",
  skipped: "Skipped",
  overtaken: "Left as it was, since somebody has just decided on",
};

const UNDONE = {
  confirmed: "Withdrew your confirmation of",
  rejected: "Withdrew your rejection of",
  skipped: "Went back to",
  overtaken: "Changed nothing, and went back to",
};

function describeLast({ undid, steps }: Queue): string {
  const step = undid ?? steps.at(-1);
  return step ? `${(undid ? UNDONE : DONE)[step.action]} ${describePair(step.proposal)}.` : "";
}

function ActionButtons({ queue }: { queue: Queue }): JSX.Element {
  const mayEdit = useMayEdit();
  const isOver = queue.waiting.length === 0;
  const keys = [
    { key: "C", label: "Confirm", run: () => queue.act("confirmed"), edits: true, color: "green" },
    { key: "R", label: "Reject", run: () => queue.act("rejected"), edits: true },
    { key: "S", label: "Skip", run: () => queue.act("skipped") },
    { key: "U", label: "Undo", run: queue.undo },
  ].filter(({ edits }) => mayEdit || !edits);
  useWindowEvent("keydown", (event) => {
    const isTyping = (event.target as Element).closest(
      "input:not([type=checkbox]), [role=dialog], [role=menu]",
    );
    // A key that is held down would decide on the whole queue.
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    keys.find(({ key }) => key === event.key.toUpperCase())?.run();
  });
  return (
    <div className="keys">
      {keys.map(({ key, label, run, color }) => (
        <Button
          key={key}
          color={color}
          variant={color ? "filled" : "default"}
          disabled={key === "U" ? queue.steps.length === 0 : isOver}
          aria-keyshortcuts={key}
          rightSection={
            <Kbd size="xs" aria-hidden>
              {key}
            </Kbd>
          }
          onClick={run}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

function Finished({ queue }: { queue: Queue }): JSX.Element {
  if (queue.unread > 0)
    return (
      <div className="welcome two-panes">
        <Loader />
      </div>
    );
  const skipped = queue.steps.filter((it) => it.action === "skipped").length;
  return (
    <div className="welcome two-panes">
      <ListChecks size={44} />
      <Title order={2}>
        {skipped > 0 ? "Only what you skipped is left" : "Nothing waits for review"}
      </Title>
      {skipped > 0 ? (
        <Button onClick={queue.revisitSkipped}>Go through the {skipped} again</Button>
      ) : (
        <Text>
          Each night&apos;s reindex proposes matches for what is new. The{" "}
          <TextLink to="/status">Status page</TextLink> says when the next one is.
        </Text>
      )}
    </div>
  );
}

async function saveProposals(selection: Selection): Promise<void> {
  const rows: Row[] = [];
  const proposals = await allProposals(selection);
  const hasCasts = proposals.some(isOfCasts);
  for (const it of proposals) {
    const { object, design, other, score, verdict, pose, relation } = it;
    const placed = Object.entries(pose).map(
      ([name, value]) => [name, isOfCasts(it) ? "" : value] as const,
    );
    rows.push({
      sherd: object,
      ...(selection.links ? { other } : { design }),
      score,
      verdict,
      ...Object.fromEntries(placed),
      ...(hasCasts && { other, relation }),
      query: selection.where.join("; "),
      ...catalogCells(it.catalog),
    });
  }
  saveCsv(rows, "proposals");
}

function proposalUrl(proposal: Proposal): string {
  const { object, design, other } = proposal;
  if (isOfCasts(proposal))
    return compareUrl({ name: `object:${object}` }, { name: `object:${other}` });
  return recordUrl(
    { kind: "sherd", id: object },
    other ? { among: "sherds", hit: other } : { hit: design },
  );
}

function Review({ batches, selection }: { batches: Batches; selection: Selection }): JSX.Element {
  const queue = useQueue(batches, useMayEdit());
  const { waiting, unread, steps, evidence } = queue;
  const [current] = waiting;
  const remaining = waiting.length + unread;
  const hasOpen = remaining > 0 || steps.some((it) => it.action === "skipped");

  return (
    <div className="workspace">
      {current ? (
        <ProposalPanes proposal={current} evidence={evidence} />
      ) : (
        <Finished queue={queue} />
      )}
      <aside className="results" aria-label="Queue">
        <Group justify="space-between" className="pane-header">
          <Title order={2}>{remaining.toLocaleString()} to review</Title>
          <ExportMenu
            actions={{
              "Table of the open proposals (CSV)": hasOpen && (() => saveProposals(selection)),
              "Table of all decisions (CSV)": async () =>
                save(await fetchFile("/api/decisions.csv", {}), "decisions.csv"),
            }}
            figures={{ "Figure of this pair": current && drawProposal(current) }}
          />
        </Group>
        <ActionButtons queue={queue} />
        <Text size="sm" role="status" mih="1.5em" className="wrapping">
          {describeLast(queue)}
        </Text>
        <ErrorAlert error={queue.error} />
        <ErrorAlert error={batches.error} onRetry={() => void batches.fetchNextPage()} />
        <ol className="scrolling queue" aria-label="Next in the queue">
          {waiting.slice(0, MAX_LISTED).map((it) => (
            <li key={proposalKey(it)} aria-current={it === current}>
              <Anchor
                component={Link}
                to={proposalUrl(it)}
                size="sm"
                c="black"
                className="wrapping"
              >
                {describePair(it)}
              </Anchor>
              <StatusBadge status={it.verdict} />
            </li>
          ))}
        </ol>
      </aside>
    </div>
  );
}

export function ReviewPage(): JSX.Element {
  const { params, push } = useUrlState();
  const selection = { where: params.getAll("where"), links: params.has("links") };
  const batches = useBatches(selection);
  return (
    <>
      <div className="titlebar">
        <Heading>Review</Heading>
        <Hint flex={1}>Proposed matches that nobody has decided on, the surest first</Hint>
        <SegmentedControl
          aria-label="What is proposed"
          size="xs"
          data={[
            { value: "", label: "Designs and casts" },
            { value: "1", label: "Links between sherds" },
          ]}
          value={selection.links ? "1" : ""}
          onChange={(value) => push({ links: value || null })}
        />
        <Filters />
      </div>
      <Loading query={batches}>
        {() => <Review key={JSON.stringify(selection)} batches={batches} selection={selection} />}
      </Loading>
    </>
  );
}
