import { Button, Group } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import type { JSX, ReactNode } from "react";
import { Link } from "react-router";
import { useGet } from "../api/queries";
import { formatNotice } from "../api/remedies";
import type { ApiResult } from "../api/types";
import { groupUrl, recordUrl, useUrlState } from "../app/urlState";
import { ErrorAlert } from "../components/Alerts";
import { ToolbarButton } from "../components/ToolbarButton";
import { Hint, TextLink } from "../components/typography";
import { Facts, MAX_LISTED, when } from "./cards";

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

function Report({ report }: { report: ApiResult<"get", "/api/report"> }): JSX.Element {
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
  const isQuiet =
    [new_objects, new_designs, failed, missing_sources, proposals].flat().length === 0;
  return (
    <>
      <Facts
        facts={{
          Finished: when(report.finished_at, ""),
          "Read again": report.renewed,
          "Its proposals that are undecided": proposals.length,
        }}
      />
      {isQuiet && <Hint>Nothing was new, and nothing failed.</Hint>}
      <Listing title="New objects" all={new_objects} show={link("sherd")} />
      <Listing title="New designs" all={new_designs} show={link("design")} />
      <Listing title="New groups" all={report.new_groups.map((it) => it.id)} show={linkGroup} />
      <Listing title="Grown groups" all={report.grown_groups.map((it) => it.id)} show={linkGroup} />
      <Listing title="Failed" all={failures} />
      <Listing title="Source file gone, though the archive has its copy" all={missing_sources} />

      {report.links.length > 0 && (
        <Button component={Link} to="/review?links=1" variant="light">
          Review the links between sherds
        </Button>
      )}
    </>
  );
}

/** The last reindex's report, or the earlier one in the URL. `lastAt` is when the last one ended. */
export function Reports({ lastAt }: { lastAt: string }): JSX.Element {
  const { params, push } = useUrlState();
  const last = useGet(
    ["report", 0, lastAt],
    "/api/report",
    {},
    { staleTime: 0, placeholderData: keepPreviousData },
  );
  const number = Math.max(0, Math.trunc(Number(params.get("report"))) || 0);
  const chosen = useGet(
    ["report", number],
    "/api/report",
    { query: { number } },
    { enabled: number > 0 },
  );
  const { data: report, error } = number > 0 ? chosen : last;
  const newest = last.data?.number ?? 0;
  const shown = number || newest;
  const show = (it: number): void => push({ report: it >= newest ? null : String(it) });
  return (
    <>
      <Group gap="xs" data-repeatable>
        <Hint flex={1}>
          Run {shown} of {newest}
        </Hint>
        <ToolbarButton disabled={shown <= 1} onClick={() => show(shown - 1)}>
          Earlier
        </ToolbarButton>
        <ToolbarButton disabled={shown >= newest} onClick={() => show(shown + 1)}>
          Later
        </ToolbarButton>
      </Group>
      {report ? <Report report={report} /> : <ErrorAlert error={error} />}
    </>
  );
}
