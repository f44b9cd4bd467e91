import { Anchor, Stack } from "@mantine/core";
import { lazy, Suspense, type JSX } from "react";
import { Link } from "react-router";
import { ApiError } from "../api/client";
import { useRecord } from "../api/queries";
import { ErrorAlert } from "../components/Alerts";
import { Spinner } from "../components/Loading";
import { Heading } from "../components/typography";
import { DesignPage, SherdPage } from "../pattern/pages";
import { useUrlState } from "./urlState";

// three.js is half of all the code, and only this view needs it.
const ReliefPage = lazy(async () => ({
  default: (await import("../relief/ReliefPage")).ReliefPage,
}));

/** Picks the page for the kind of record in the URL. */
export function RecordPage({ collection }: { collection: "objects" | "designs" }): JSX.Element {
  const { params } = useUrlState();
  const id = params.get("id") ?? "";
  const { data: record, error, refetch } = useRecord(collection, id);
  // Keep the page through a dropped connection, so that an unsaved region is not lost.
  if (error && !(record && error instanceof ApiError && error.kind === "unreachable")) {
    return (
      <Stack p="md" maw={640}>
        <Heading>{id || "No id"}</Heading>
        <ErrorAlert error={error} onRetry={() => void refetch()} />
        <Anchor component={Link} to="/">
          Go to the collection
        </Anchor>
      </Stack>
    );
  }
  if (!record) return <Spinner />;
  if (record.summary.kind === "design") return <DesignPage key={id} record={record} />;
  if (record.summary.kind === "sherd" && params.get("as") !== "relief")
    return <SherdPage key={id} record={record} />;
  return (
    <Suspense fallback={<Spinner />}>
      <ReliefPage key={id} record={record} />
    </Suspense>
  );
}
