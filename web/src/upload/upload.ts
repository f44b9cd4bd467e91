// Uploads one file and reports the result.

import { toBase64 } from "../api/base64";
import { ApiError, runJob } from "../api/client";
import { formatError, formatNotice } from "../api/remedies";
import { fullName, type AddedFile, type Settings, type Summary } from "../api/types";
import type { SelectedFile } from "./drop";
import type { FileSet } from "./FileSet";

export interface UploadOptions {
  as: "scans" | "drawings" | "catalogue";
  settings: Settings;
  prefix: string;
  replace: boolean;
  notHeld: boolean;
  /** These three apply to catalogues only. */
  idColumn: string;
  encoding: string;
  ahead: boolean;
}

interface Upload {
  selected: SelectedFile;
  fileSet: FileSet;
  options: UploadOptions;
  signal: AbortSignal;
}

export interface UploadResult {
  selected: SelectedFile;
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

async function importCatalogue({ selected, options, signal }: Upload): Promise<UploadResult> {
  const { idColumn, ahead, encoding } = options;
  const query = { name: selected.file.name, id_column: idColumn, ahead, encoding };
  const result = await runJob("post", "/api/catalog", { query, body: selected.file, signal });
  const { stored, id_column, matched, unmatched, waiting, failed, warnings } = result;
  const some = unmatched.slice(0, 5).map((it) => it.id);
  const notes = [
    stored
      ? `Rows joined to their objects by “${id_column}”: ${matched}.`
      : "Nothing was stored. Correct these rows, and add the file again.",
    stored &&
      unmatched.length > 0 &&
      `Rows that match nothing: ${unmatched.length}, such as ${some.join(", ")}. ${waiting} are kept until their scans arrive.`,
    ...warnings,
    ...failed.slice(0, 20).map((it) => `Row ${it.row} (${it.id}): ${it.message}.`),
    failed.length > 20 && `Further rows that failed: ${failed.length - 20}.`,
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
    const { outcome, notice, objects } = await addFile(task);
    const records = await addAppearance(task, objects);
    const notices = [...(notice?.cause ? [notice] : []), ...records.flatMap((it) => it.notices)];
    return {
      selected,
      outcome: outcome === "skipped" && notices.length > 0 ? ifRefused : outcome,
      notes: notices.map(formatNotice),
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
