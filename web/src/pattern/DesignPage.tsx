import type { JSX } from "react";
import type { Shown } from "../api/types";
import { stored } from "../flat/flat";
import { RecordBar } from "../parts/RecordBar";
import { Bench } from "./Bench";

export function DesignPage({ shown }: { shown: Shown }): JSX.Element {
  return (
    <>
      <RecordBar shown={shown} />
      <Bench query={stored(shown.summary)} decisions={shown.decisions} />
    </>
  );
}
