import Papa from "papaparse";

export type Row = Record<string, string | number | boolean | null | undefined>;

export function save(file: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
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
