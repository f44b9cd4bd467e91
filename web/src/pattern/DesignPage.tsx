import type { JSX } from "react";
import type { RecordInfo } from "../api/types";
import { RecordBar } from "../components/RecordBar";
import { storedSource } from "../viewer2d/PatternImage";
import { MatchView } from "./MatchView";

export function DesignPage({ record }: { record: RecordInfo }): JSX.Element {
  return (
    <>
      <RecordBar record={record} />
      <MatchView query={storedSource(record.summary)} decisions={record.decisions} />
    </>
  );
}
