import { Button, SimpleGrid, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { JSX } from "react";
import { Link } from "react-router";
import { cache, refreshEverything } from "../api/cache";
import { ApiError, call, runJob } from "../api/client";
import { useGet, useMayEdit, useStatus } from "../api/queries";
import { formatNotice } from "../api/remedies";
import type { Status } from "../api/types";
import { ErrorAlert, Warnings } from "../components/Alerts";
import { CatalogColumns } from "../components/CatalogColumns";
import { Progress } from "../components/Progress";
import { Heading, Hint } from "../components/typography";
import { useProposalCount } from "../review/proposals";
import { Card, Facts, MAX_LISTED, when } from "./cards";
import { Holds } from "./Holds";
import { Reports } from "./Report";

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
      {failures.slice(0, MAX_LISTED).map(({ path, notice, since }) => (
        <div key={path}>
          <Text size="sm" fw={600}>
            {path}
          </Text>
          <Hint>
            Since {when(since, "")}:{" "}
            {formatNotice(
              notice.code
                ? `${notice.cause}; add it with “Add”, which has options for that`
                : notice,
            )}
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
  const toReview = useProposalCount(30_000);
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
                "Proposals still open": toReview,
                ...(mayEdit && { "Ids on hold": status.holds }),
              }}
            />
            {toReview > 0 && (
              <Button component={Link} to="/review" variant="light">
                Review the proposals
              </Button>
            )}
          </Card>
          <Reindexing status={status} />
          <Queue status={status} />
          <Card title="Reports">
            {status.last_reindex ? (
              <Reports lastAt={status.last_reindex} />
            ) : (
              <Hint>There has been no reindex yet.</Hint>
            )}
          </Card>
          {mayEdit && <QuarantinedFiles status={status} />}
          {mayEdit && <Holds />}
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
