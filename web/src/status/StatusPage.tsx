import { Button, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { JSX, ReactNode } from "react";
import { Link } from "react-router";
import { cache, refreshEverything } from "../api/cache";
import { ApiError, call, runJob } from "../api/client";
import { useGet, useMayEdit, useStatus } from "../api/queries";
import { formatNotice } from "../api/remedies";
import type { Status } from "../api/types";
import { groupUrl, recordUrl } from "../app/urlState";
import { ErrorAlert, Warnings } from "../components/Alerts";
import { CatalogColumns } from "../components/CatalogColumns";
import { Progress } from "../components/Progress";
import { Heading, Hint, TextLink } from "../components/typography";

const MAX_LISTED = 100;

function when(time: string | null | undefined, otherwise: string): string {
  if (!time) return otherwise;
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

function Card({ title, children }: { title: string; children: ReactNode }): JSX.Element {
  return (
    <Paper component="section" aria-label={title} p="md" withBorder className="wrapping">
      <Stack gap="xs">
        <Title order={2}>{title}</Title>
        {children}
      </Stack>
    </Paper>
  );
}

function Facts({ facts }: { facts: Record<string, string | number> }): JSX.Element {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value.toLocaleString()}</dd>
        </div>
      ))}
    </dl>
  );
}

interface ListingProps {
  title: string;
  all: string[];
  show?: (it: string) => ReactNode;
}

function Listing({ title, all, show = String }: ListingProps): JSX.Element | null {
  if (all.length === 0) return null;
  return (
    <details>
      <summary>
        {title}: {all.length.toLocaleString()}
      </summary>
      <ul>
        {all.slice(0, MAX_LISTED).map((it, index) => (
          <li key={index}>{show(it)}</li>
        ))}
        {all.length > MAX_LISTED && <li>and {(all.length - MAX_LISTED).toLocaleString()} more</li>}
      </ul>
    </details>
  );
}

function LastReport({ at }: { at: string }): JSX.Element {
  const { data: report, error } = useGet(["report", at], "/api/report", {}, { staleTime: 0 });
  if (!report) return <ErrorAlert error={error} />;
  const link = (kind: "sherd" | "design") => (id: string) => (
    <TextLink to={recordUrl({ kind, id })} inherit>
      {id}
    </TextLink>
  );
  const linkGroup = (id: string): JSX.Element => (
    <TextLink inherit to={groupUrl(id)}>
      {id}
    </TextLink>
  );
  const { new_objects, new_designs, failed, missing_sources, proposals } = report;
  const failures = failed.map((it) =>
    it.notice.cause ? `${it.id}: ${formatNotice(it.notice)}` : it.id,
  );
  const isQuiet = [new_objects, new_designs, failed, missing_sources].flat().length === 0;
  return (
    <>
      <Facts
        facts={{
          Finished: when(report.finished_at, ""),
          "Read again": report.renewed,
          "Proposals still open": proposals.length,
        }}
      />
      {isQuiet && <Hint>Nothing was new, and nothing failed.</Hint>}
      <Listing title="New objects" all={new_objects} show={link("sherd")} />
      <Listing title="New designs" all={new_designs} show={link("design")} />
      <Listing title="New groups" all={report.new_groups.map((it) => it.id)} show={linkGroup} />
      <Listing title="Grown groups" all={report.grown_groups.map((it) => it.id)} show={linkGroup} />
      <Listing title="Failed" all={failures} />
      <Listing title="Source file gone, though the archive has its copy" all={missing_sources} />
      {proposals.length > 0 && (
        <Button component={Link} to="/review" variant="light">
          Review the proposals
        </Button>
      )}
      {report.links.length > 0 && (
        <Button component={Link} to="/review?links=1" variant="light">
          Review the links between sherds
        </Button>
      )}
    </>
  );
}

/** A reindex outlives the page, so its progress is read from the daemon's list of jobs. */
function Reindexing({ status }: { status: Status }): JSX.Element {
  const { data } = useGet(["jobs"], "/api/jobs", {}, { refetchInterval: 1000, staleTime: 0 });
  const job = data?.jobs.find((it) => it.operation === "reindex" && it.state === "running");
  const start = useMutation({
    mutationFn: () => runJob("post", "/api/reindex", {}),
    onSettled: refreshEverything,
  });
  const cancel = useMutation({
    mutationFn: (name: string) => call("delete", "/api/jobs/{id}", { name }),
    onSettled: () => cache.invalidateQueries({ queryKey: ["jobs"] }),
  });
  const isRunning = job !== undefined || start.isPending;
  const wasCancelled = start.error instanceof ApiError && start.error.kind === "cancelled";

  const mayEdit = useMayEdit();
  const { daemon, last_reindex, last_backup } = status;
  return (
    <Card title="Reindex and backup">
      <Facts
        facts={{
          "Last reindex": when(last_reindex, "Never"),
          "Next reindex": when(daemon?.next_reindex, "Not scheduled"),
          "Last backup": when(last_backup?.at, "Never"),
          "Next backup": when(daemon?.next_backup, "Not scheduled"),
        }}
      />
      {daemon?.working_on && <Text size="sm">At work: {daemon.working_on}</Text>}
      {status.reindex_unfinished && !isRunning && !daemon?.working_on && (
        <Text size="sm">A reindex is unfinished. The next one carries on from there.</Text>
      )}
      {last_backup && last_backup.damaged > 0 && (
        <Warnings
          notices={[
            `that backup found ${last_backup.damaged} damaged files among the backups; their disk may be failing`,
          ]}
        />
      )}
      <Warnings notices={daemon?.problems} />
      <ErrorAlert error={wasCancelled ? null : (start.error ?? cancel.error)} />
      {isRunning && (
        <Progress label="Reindexing" progress={job} onCancel={() => job && cancel.mutate(job.id)} />
      )}
      {!isRunning && mayEdit && <Button onClick={() => start.mutate()}>Reindex now</Button>}
      {mayEdit && <Hint>It proposes matches for what is new. Searches go on meanwhile.</Hint>}
    </Card>
  );
}

function Queue({ status: { daemon } }: { status: Status }): JSX.Element {
  const folders = daemon?.folders ?? [];
  return (
    <Card title="Queue">
      <Facts facts={{ "Files waiting in watched folders": daemon?.queue ?? 0 }} />
      {folders.map(({ path, settling, queued, beyond_queue, problem }) => (
        <div key={path}>
          <Text size="sm" fw={600}>
            {path}
          </Text>
          <Hint>
            {settling} still being copied, {queued + beyond_queue} to be read
          </Hint>
          <Warnings notices={problem ? [problem] : []} />
        </div>
      ))}
      {useMayEdit() && folders.length === 0 && (
        <Hint>No folder is watched. Whoever runs Ostraca can name some.</Hint>
      )}
    </Card>
  );
}

function QuarantinedFiles({ status: { failures } }: { status: Status }): JSX.Element {
  return (
    <Card title="Files set aside">
      {failures.length === 0 && (
        <Hint>None. A watched file that cannot be taken in is listed here.</Hint>
      )}
      {failures.slice(0, MAX_LISTED).map(({ path, reason, since }) => (
        <div key={path}>
          <Text size="sm" fw={600}>
            {path}
          </Text>
          <Hint>
            Since {when(since, "")}: {reason}
          </Hint>
        </div>
      ))}
      {failures.length > MAX_LISTED && (
        <Hint>And {(failures.length - MAX_LISTED).toLocaleString()} more.</Hint>
      )}
    </Card>
  );
}

export function StatusPage(): JSX.Element {
  const { data: status, error } = useStatus(3000);
  const mayEdit = useMayEdit();
  return (
    <div className="document">
      <Heading>Status</Heading>
      <ErrorAlert error={error} />
      {status && (
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <Card title="Holdings">
            <Facts
              facts={{
                Sherds: status.sherds,
                Reliefs: status.reliefs,
                Designs: status.designs,
                "With features to be renewed": status.stale,
                ...(mayEdit && { "Ids on hold": status.holds }),
              }}
            />
          </Card>
          <Reindexing status={status} />
          <Queue status={status} />
          <Card title="The last reindex's report">
            {status.last_reindex ? (
              <LastReport at={status.last_reindex} />
            ) : (
              <Hint>There has been no reindex yet.</Hint>
            )}
          </Card>
          {mayEdit && <QuarantinedFiles status={status} />}
          {mayEdit && (
            <Card title="Catalogue">
              <CatalogColumns />
            </Card>
          )}
        </SimpleGrid>
      )}
    </div>
  );
}
