// Uploads one file and reports the result.

import { toBase64 } from "../api/base64";
import { ApiError, runJob } from "../api/client";
import { formatError, formatNotice } from "../api/remedies";
import { fullName, type AddedFile, type Schemas, type Settings, type Summary } from "../api/types";
import type { SelectedFile } from "./drop";
import type { FileSet } from "./FileSet";
import type { QueuedFile, Tab } from "./tabs";

export interface UploadOptions {
  as: Tab;
  settings: Settings;
  prefix: string;
  replace: boolean;
  notHeld: boolean;
  /** These apply to catalogues only. */
  idColumn: string;
  encoding: string;
  ahead: boolean;
  designs: boolean;
}

interface Upload {
  selected: QueuedFile;
  fileSet: FileSet;
  options: UploadOptions;
  signal: AbortSignal;
}

export interface UploadResult {
  selected: QueuedFile;
  outcome: AddedFile["outcome"];
  notes: string[];
  records: Summary[];
  /** Refused only because its name resembles an id on hold, which the user may override. */
  awaitsPerson?: boolean;
}

/** The daemon validates each file. This only avoids uploading a folder's videos and the like. */
const EXTENSIONS = {
  scans: /\.(xyz|asc|pts|txt|csv|ply|obj|stl|off|gltf|glb|png|tiff?)$/i,
  rubbings: /\.(png|tiff?|jpe?g|pdf)$/i,
  drawings: /\.(png|tiff?|jpe?g|svg|pdf)$/i,
  catalogue: /\.(csv|tsv|txt)$/i,
  bag: /\.zip$/i,
};

export function isSkipped(
  { path, isExplicit }: SelectedFile,
  { as, settings }: UploadOptions,
): boolean {
  if (isExplicit) return /\.(bin|mtl)$/i.test(path);
  const extensions = EXTENSIONS[settings.kind === "rubbing" ? "rubbings" : as];
  return !extensions.test(path) || /(^|\/)(\.|~\$|__MACOSX\/)/.test(path);
}

/** As in indexer/walk.cc, a prefix is a folder unless it ends in a separator. */
function prefixedName({ path }: SelectedFile, { prefix }: UploadOptions): string {
  return /(^|[/\-_.: ])$/.test(prefix) ? prefix + path : `${prefix}/${path}`;
}

async function addFile({ selected, fileSet, options, signal }: Upload): Promise<AddedFile> {
  const { as, settings, replace, notHeld: not_held } = options;
  const name = prefixedName(selected, options);
  const companions = await fileSet.readBuffers(selected);
  if (companions.length === 0) {
    const path = as === "scans" ? "/api/objects" : "/api/designs";
    const query = { ...settings, name, replace, not_held };
    return runJob("post", path, { query, body: selected.file, signal });
  }
  const file = { name, bytes: await toBase64(selected.file), companions };
  const body = { files: [{ file }], options: { settings, replace, not_held } };
  return (await runJob("post", "/api/add", { body, signal })).files[0] as AddedFile;
}

/** Uploads the materials and textures that the daemon reports missing. Materials may name more. */
async function addAppearance(task: Upload, objects: Summary[]): Promise<Summary[]> {
  const { selected, fileSet, signal } = task;
  const first = objects[0];
  for (const companion of first?.missing_companions ?? []) {
    const body = fileSet.findRelative(selected, companion);
    if (!first || !body) continue;
    const request = { name: fullName(first), query: { companion }, body, signal };
    return addAppearance(task, (await runJob("post", "/api/companions/{name}", request)).objects);
  }
  return objects;
}

function listSome<T>(all: T[], rest: string, describe: (it: T) => string): string[] {
  const shown = all.slice(0, 20).map(describe);
  return all.length > shown.length ? [...shown, `${rest}: ${all.length - shown.length}.`] : shown;
}

function describeRow({ row, id, notice }: Schemas["RowNote"]): string {
  return `Row ${row}${id && ` (${id})`}: ${formatNotice(notice)}`;
}

async function importBag({ selected, options, signal }: Upload): Promise<UploadResult> {
  const query = { name: selected.path, prefix: options.prefix, not_held: options.notHeld };
  const result = await runJob("post", "/api/bag", { query, body: selected.file, signal });
  const { added, known, decisions, regions, catalog_rows, objects, notices } = result;
  const problems = objects.filter((it) => it.message);
  const notes = [
    `Objects and designs: ${added} added, ${known} known. New: ${decisions} decisions, ${regions} regions, ${catalog_rows} rows of the catalogue.`,
    ...listSome(
      problems,
      "Further objects that were not stored",
      (it) => `${it.id}: ${formatNotice(it.notice)}`,
    ),
    ...listSome(notices, "Further notes", (it) => formatNotice(it)),
  ];
  const hasFailed = problems.some((it) => it.outcome === "failed");
  const outcome = hasFailed
    ? "failed"
    : added + decisions + regions + catalog_rows > 0
      ? "added"
      : "unchanged";
  return {
    selected,
    outcome,
    notes,
    records: [],
    awaitsPerson: problems.some((it) => it.notice.code === "not_held"),
  };
}

async function importCatalogue({ selected, options, signal }: Upload): Promise<UploadResult> {
  const { idColumn, ahead, encoding, designs } = options;
  const query = { name: selected.file.name, id_column: idColumn, ahead, encoding, designs };
  const result = await runJob("post", "/api/catalog", { query, body: selected.file, signal });
  const { stored, id_column, matched, unmatched, waiting, failed, warnings } = result;
  // Those with a reason of their own come first, since waiting will not mend them.
  const isPlain = (it: Schemas["RowNote"]): number => Number(it.message === "nothing has this id");
  const explained = unmatched.toSorted((a, b) => isPlain(a) - isPlain(b));
  const notes = [
    stored
      ? `Rows joined to their objects by “${id_column}”: ${matched}.`
      : "Nothing was stored. Correct these rows, and add the file again.",
    ...listSome(failed, "Further rows that failed", describeRow),
    ...listSome(explained, "Further rows that match nothing", describeRow),
    stored &&
      waiting > 0 &&
      "A row that matches nothing is kept, and joins a scan that arrives with exactly its id.",
    ...warnings,
  ].filter((it) => it !== false);
  return { selected, outcome: stored ? "added" : "failed", notes, records: [] };
}

/** Throws only if it is cancelled before the file is stored. */
export async function upload(task: Upload): Promise<UploadResult> {
  const { selected, fileSet, options, signal } = task;
  const skipped: UploadResult = { selected, outcome: "skipped", notes: [], records: [] };
  if (isSkipped(selected, options) || (await fileSet.isTexture(selected))) return skipped;
  // Skipping a file that the user selected individually counts as a failure.
  const ifRefused = selected.isExplicit ? "failed" : "skipped";
  try {
    if (options.as === "catalogue") return await importCatalogue(task);
    if (options.as === "bag") return await importBag(task);
    const { outcome, notice, objects } = await addFile(task);
    const records = await addAppearance(task, objects);
    const notices = [...(notice?.cause ? [notice] : []), ...records.flatMap((it) => it.notices)];
    return {
      selected,
      outcome: outcome === "skipped" && notices.length > 0 ? ifRefused : outcome,
      notes: notices.map((it) => formatNotice(it)),
      records,
      awaitsPerson: notice?.code === "not_held",
    };
  } catch (error) {
    signal.throwIfAborted();
    const { kind, code } = error instanceof ApiError ? error : {};
    return {
      ...skipped,
      outcome: kind === "not_a_scan" ? ifRefused : "failed",
      notes: [formatError(error as Error).replace(`${prefixedName(selected, options)}: `, "")],
      awaitsPerson: code === "not_held",
    };
  }
}
