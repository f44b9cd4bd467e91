// Words the daemon's remedy codes (base/remedy.h) in terms of the workbench's buttons.

import { cache } from "./cache";
import { ApiError } from "./client";
import type { Code, Notice, Status } from "./types";

const REMEDIES: Record<Code, string> = {
  give_pixel_size: "give its pixel size",
  check_scale: "check its scale",
  set_pixel_size: "if its pixel size is wrong, change it under “Correct” on its page",
  set_units: "if it is a sherd in other units, say so under “Correct” on its page",
  set_kind: "if it is a sherd, say so under “Correct” on its page",
  set_options: "open it, and change that under “Correct”",
  add_as_scan: "scans go under “Scans” in “Add”",
  add_as_drawing: "drawings go under “Drawings” in “Add”",
  add_scans: "an editor can add scans with “Add”",
  add_drawings: "an editor can add drawings with “Add”",
  prefix_or_replace: "give a prefix to add this one beside it, or tick “Replace” for a new version",
  prefix: "add it with a prefix",
  see_holds: "editors see the holds on the Status page",
  not_held: "if it is another object, tick “Not on hold” and try again",
  list_ids: "it may have been renamed or removed, so look for it in the collection",
  list_regions: "it may have been deleted, so mark it anew",
  reindex: "an editor can press “Reindex now” on the Status page",
  import_catalog: "an editor can bring one in with “Add”",
  name_id_column: "type its heading above",
  import_ahead: "if its scans are still to come, tick that above",
  give_length: "add it with “Add”, and give its greatest length",
  set_length:
    "if it is a sherd at another scale, give its greatest length under “Correct” on its page",
  give_units: "if it is a sherd at another scale, give its units or its greatest length",
  give_kind: "if it is a sherd, treat it as one",
  set_side: "open it, then press “Turn over” or “Keep this side”",
  give_face: "add it, then press “Turn over” or “Keep this side”",
  set_tone: "open it, then press “Invert” or “Keep this side”",
  give_polarity: "say which tone is raised",
  rubbing_or_drawing: "if it is a rubbing, treat it as one, and if a drawing, choose “Drawings”",
  give_columns: "type which columns are x, y and z under “More options”",
  give_page: "add it with “Add” for all its pages, or choose another under “Correct”",
  give_encoding: "save it as “CSV UTF-8”, or choose its encoding above",
  import_designs: "or tick “Its ids are those of designs” above",
  import_prefix: "give a prefix above",
  with_locations: "to include that, tick “Map positions”",
  with_withheld: "to include that, tick “Withheld columns and notes”",
};

/** Read-only users have none of the buttons that these name. */
const FOR_EDITORS = /^set_|^add_as_|^give_(length|face|page)$/;

/** A page's own wording, where it lacks the controls that the usual one names. */
export type Remedies = Partial<Record<Code, string>>;

function wordRemedy(code: Code, remedies: Remedies): string {
  const isReader = cache.getQueryData<Status>(["status"])?.role === "read";
  return (
    remedies[code] ??
    (isReader && FOR_EDITORS.test(code) ? "an editor can see to that" : REMEDIES[code])
  );
}

/** For errors that come with no remedy of their own. */
const BY_KIND: Record<string, string> = {
  unreachable: "check the network, and that Ostraca is running, then try again",
  unavailable: "wait a moment, then try again",
  internal: "try again, and if it persists tell whoever keeps the archive",
  storage: "tell whoever keeps the archive",
};

export function formatNotice(notice: Notice | string, remedies: Remedies = {}): string {
  if (typeof notice === "string") return `${notice}.`;
  return notice.code
    ? `${notice.cause}; ${wordRemedy(notice.code, remedies)}.`
    : `${notice.cause}.`;
}

export function formatError(error: Error, remedies: Remedies = {}): string {
  if (!(error instanceof ApiError)) return formatNotice(error.message);
  const { message: cause, code, kind } = error;
  // A remedy that is the same in every interface has no code, and follows "; " in the cause.
  const fallback = !code && !cause.includes("; ") && BY_KIND[kind];
  return formatNotice(fallback ? `${cause}; ${fallback}` : { cause, code }, remedies);
}
