import Papa from "papaparse";
import { fromBase64 } from "../api/base64";
import type { Schemas } from "../api/types";

export type Row = Record<string, string | number | boolean | null | undefined>;

export function save(file: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function savePicture(picture: Schemas["NamedBytes"] | undefined): void {
  if (!picture) throw new Error("nothing fits, so there is no picture to save");
  save(new Blob([fromBase64(picture.bytes)]), picture.name);
}

/** A record's fields as cells, under the headings that the daemon's CSV files give them. */
export function catalogCells(catalog: Record<string, string>): Row {
  return Object.fromEntries(Object.entries(catalog).map(([name, it]) => [`catalog.${name}`, it]));
}

/** Like the daemon's CSV files: a byte-order mark for Excel, and formulas escaped. */
export function saveCsv(rows: Row[], name: string): void {
  const text = Papa.unparse(rows, {
    columns: [...new Set(rows.flatMap((row) => Object.keys(row)))],
    quotes: (value) => typeof value === "string",
    escapeFormulae: /^[ ']*[=+\-@\t\r\n]/,
  });
  save(new Blob(["\uFEFF", text, "\r\n"], { type: "text/csv" }), `${name}.csv`);
}
