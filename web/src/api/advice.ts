// The daemon's messages name the command that mends a fault. Here people have buttons instead.

import { ApiError } from "./client";

const REMEDIES: [RegExp, string][] = [
  [/`ostraca reindex`/, "an editor can press “Reindex now” on the Status page"],
  [/`ostraca list`/, "it may have been renamed or removed, so look for it in the collection"],
  [/`ostraca region list`/, "it may have been deleted, so mark it anew"],
  [/`ostraca catalog import`/, "an editor can bring one in with “Add”"],
  [/`ostraca design add`/, "an editor can add drawings with “Add”"],
  [/`ostraca add`/, "an editor can add scans with “Add”"],
  [/`ostraca hold`/, "ask whoever keeps the archive"],
  [/`design add`$/, "to add a drawing, choose “Drawings”"],
  [/`add`$/, "to add a scan, choose “Scans”"],
  [/other units, use `set/, "if it is a sherd in other units, say so under “Correct”"],
  [/sherd, use `set/, "if it is a sherd, say so under “Correct”"],
  [/wrong, use `set/, "if its pixel size is wrong, change it under “Correct”"],
  [/`(ostraca )?set[ `]/, "open it, and change that under “Correct”"],
  [/^give --mm-per-px/, "give its pixel size"],
  [/^check --mm-per-px/, "check its scale"],
  [/^use --prefix/, "give a prefix to add this one beside it, or tick “Replace” for a new version"],
  [/with --prefix$/, "add it with a prefix"],
  [/--not-held$/, "if it is another object, tick “Not on hold” and try again"],
  [/--id-column$/, "type its heading above"],
  [/--ahead$/, "if its scans are still to come, tick that above"],
];

const BY_KIND: Record<string, string> = {
  unreachable: "check the network, and that Ostraca is running, then try again",
  unavailable: "wait a moment, then try again",
  internal: "try again, and if it persists tell whoever keeps the archive",
  storage: "tell whoever keeps the archive",
};

/** A message of the daemon's, with its remedy in the workbench's terms. */
export function inPlainWords(message: string): string {
  const [cause = "", ...rest] = message.split("; ");
  const clauses = rest.map((it) => REMEDIES.find(([said]) => said.test(it))?.[1] ?? it);
  return `${[cause.replace("meets --where", "meets the filters"), ...clauses].join("; ")}.`;
}

export function explain(error: Error): string {
  const advice = error instanceof ApiError ? BY_KIND[error.kind] : undefined;
  const hasRemedy = error.message.includes("; ");
  return inPlainWords(advice && !hasRemedy ? `${error.message}; ${advice}` : error.message);
}
