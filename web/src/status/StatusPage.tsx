import { Anchor, Button, Paper, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { JSX, ReactNode } from "react";
import { Link } from "react-router";
import { call } from "../api/client";
import { useMayEdit, useStatus } from "../api/queries";
import { formatNotice } from "../api/remedies";
import type { Report, Status } from "../api/types";
import { recordUrl } from "../app/urlState";
import { ErrorAlert, Warnings } from "../components/Alerts";
import { CatalogColumns } from "../components/CatalogColumns";
import { Heading } from "../components/Heading";
import { Progress } from "../components/Progress";
import { Hint } from "../components/Viewport";
import { useReindex } from "./useReindex";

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

interface ListingProps<T> {
  title: string;
  all: T[];
  children: (it: T) => ReactNode;
}

function Listing<T>({ title, all, children }: ListingProps<T>): JSX.Element | null {
  if (all.length === 0) return null;
  return (
    <details>
      <summary>
        {title}: {all.length.toLocaleString()}
      </summary>
      <ul>
        {all.slice(0, MAX_LISTED).map((it, index) => (
          <li key={index}>{children(it)}</li>
        ))}
        {all.length > MAX_LISTED && <li>and {(all.length - MAX_LISTED).toLocaleString()} more</li>}
      </ul>
    </details>
  );
}

function NightReport({ report }: { report: Report }): JSX.Element {
  const link = (kind: "sherd" | "design") => (id: string) => (
    <Anchor component={Link} to={recordUrl({ kind, id })} inherit underline="always">
      {id}
    </Anchor>
  );
  const { new_objects, new_designs, failed, missing_sources, proposals } = report;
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
      <Listing title="New objects" all={new_objects}>
        {link("sherd")}
      </Listing>
      <Listing title="New designs" all={new_designs}>
        {link("design")}
      </Listing>
      <Listing title="Failed" all={failed}>
        {({ id, notice }) => (notice.cause ? `${id}: ${formatNotice(notice)}` : id)}
      </Listing>
      <Listing title="Source file gone, though the archive has its copy" all={missing_sources}>
        {(id) => id}
      </Listing>
      {proposals.length > 0 && (
        <Button component={Link} to="/review" variant="light">
          Review the proposals
        </Button>
      )}
    </>
  );
}

function LastReport({ at }: { at: string }): JSX.Element {
  const { data, error } = useQuery({
    queryKey: ["report", at],
    queryFn: ({ signal }) => call("get", "/api/report", { signal }),
    staleTime: 0,
  });
  return data ? <NightReport report={data} /> : <ErrorAlert error={error} />;
}

function Reindexing({ status }: { status: Status }): JSX.Element {
  const { job, error, start, cancel } = useReindex();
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
      {status.reindex_unfinished && !job && !daemon?.working_on && (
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
      <ErrorAlert error={error} />
      {job && <Progress label="Reindexing" progress={job} onCancel={cancel} />}
      {!job && mayEdit && <Button onClick={start}>Reindex now</Button>}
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
