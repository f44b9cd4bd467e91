// Sends one file, and says what became of it.

import { explain } from "../api/advice";
import { toBase64 } from "../api/base64";
import { ApiError, runJob } from "../api/client";
import { fullName, type AddedFile, type Settings, type Summary } from "../api/types";
import type { Company } from "./companions";
import type { Chosen } from "./drop";

export interface Options {
  as: "scans" | "drawings" | "catalogue";
  settings: Settings;
  prefix: string;
  replace: boolean;
  notHeld: boolean;
  /** These two are of a catalogue. */
  idColumn: string;
  ahead: boolean;
}

export interface Fate {
  chosen: Chosen;
  outcome: AddedFile["outcome"];
  notes: string[];
  records: Summary[];
  /** It was not stored only because it is named like an id on hold. */
  awaitsPerson?: boolean;
}

/** The daemon judges each file. This only spares sending it videos, notes and the like. */
const ENDINGS = {
  scans: /\.(xyz|asc|pts|txt|csv|ply|obj|stl|off|gltf|glb|png|tiff?)$/i,
  drawings: /\.(png|tiff?|jpe?g)$/i,
  catalogue: /\.(csv|tsv|txt)$/i,
};

export function isPassedOver({ path, isNamed }: Chosen, as: Options["as"]): boolean {
  if (isNamed) return /\.(bin|mtl)$/i.test(path);
  return !ENDINGS[as].test(path) || /(^|\/)(\.|~\$|__MACOSX\/)/.test(path);
}

/** As with the command, a prefix is a folder unless it ends in something that parts names. */
function nameOf({ path }: Chosen, { prefix }: Options): string {
  return /(^|[/\-_.: ])$/.test(prefix) ? prefix + path : `${prefix}/${path}`;
}

async function addFile(
  chosen: Chosen,
  company: Company,
  options: Options,
  signal: AbortSignal,
): Promise<AddedFile> {
  const { as, settings, replace, notHeld: not_held } = options;
  const name = nameOf(chosen, options);
  const companions = await company.buffersOf(chosen);
  if (companions.length === 0) {
    const path = as === "scans" ? "/api/objects" : "/api/designs";
    return runJob("post", path, {
      query: { ...settings, name, replace, not_held },
      body: chosen.file,
      signal,
    });
  }
  const file = { name, bytes: await toBase64(chosen.file), companions };
  const body = { files: [{ file }], options: { settings, replace, not_held } };
  return (await runJob("post", "/api/add", { body, signal })).files[0] as AddedFile;
}

/** Sends the materials and textures that the daemon asks for. A material may name more. */
async function addAppearance(
  chosen: Chosen,
  company: Company,
  objects: Summary[],
  signal: AbortSignal,
): Promise<Summary[]> {
  const first = objects[0];
  for (const companion of first?.missing_companions ?? []) {
    const body = company.beside(chosen, companion);
    if (!first || !body) continue;
    const request = { name: fullName(first), query: { companion }, body, signal };
    return addAppearance(
      chosen,
      company,
      (await runJob("post", "/api/companions/{name}", request)).objects,
      signal,
    );
  }
  return objects;
}

async function importCatalogue(
  chosen: Chosen,
  { idColumn, ahead }: Options,
  signal: AbortSignal,
): Promise<Fate> {
  const query = { name: chosen.file.name, id_column: idColumn, ahead };
  const result = await runJob("post", "/api/catalog", { query, body: chosen.file, signal });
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
  return {
    chosen,
    outcome: stored ? "added" : "failed",
    notes,
    records: [],
  };
}

/** Throws only if it is cancelled before the file is stored. */
export async function upload(
  chosen: Chosen,
  company: Company,
  options: Options,
  signal: AbortSignal,
): Promise<Fate> {
  const fate = (outcome: Fate["outcome"], notes: string[] = [], records: Summary[] = []): Fate => ({
    chosen,
    outcome: outcome === "skipped" && chosen.isNamed && notes.length > 0 ? "failed" : outcome,
    notes,
    records,
    awaitsPerson: notes.some((it) => it.includes("named like an id on hold")),
  });
  if (isPassedOver(chosen, options.as) || (await company.isTexture(chosen))) return fate("skipped");
  try {
    if (options.as === "catalogue") return await importCatalogue(chosen, options, signal);
    const { outcome, message, objects: added } = await addFile(chosen, company, options, signal);
    const objects = await addAppearance(chosen, company, added, signal);
    const said = [message, ...objects.flatMap((it) => it.warnings)].filter(Boolean);
    return fate(
      outcome,
      said.map((it) => explain(new Error(it))),
      objects,
    );
  } catch (error) {
    signal.throwIfAborted();
    const isNoScan = error instanceof ApiError && error.kind === "not_a_scan";
    const reason = explain(error as Error).replace(`${nameOf(chosen, options)}: `, "");
    return fate(isNoScan ? "skipped" : "failed", [reason]);
  }
}
