// The tabs of the upload dialog, each of which has its own files.

import type { SelectedFile } from "./drop";

export const TABS = {
  scans: {
    label: "Scans",
    description: "Meshes, point files, depth images or rubbings. A tray is split into its sherds.",
  },
  drawings: {
    label: "Drawings",
    description:
      "PNG, TIFF, JPEG, SVG or PDF. To measure a scale on the picture, use “New drawing”.",
  },
  catalogue: {
    label: "Catalogue",
    description: "A CSV file with a row for each object, such as a spreadsheet saves.",
  },
  bag: {
    label: "Bag",
    description:
      "Another archive's export, as a ZIP file. What is here already is recognised, and stays as it is.",
  },
};

export type Tab = keyof typeof TABS;

export interface QueuedFile extends SelectedFile {
  tab: Tab;
}

/** Scanners write CSV files too: rows of three numbers or more, perhaps under x, y and z. */
async function isCatalogue(file: File): Promise<boolean> {
  // Without its zero bytes, UTF-16 reads well enough for this.
  const text = (
    await file
      .slice(0, 8000)
      .text()
      .catch(() => "")
  ).replaceAll("\0", "");
  const [header = [], ...rows] = text
    .toLowerCase()
    .split(/[\r\n]+/)
    .map((line) => line.split(/[\s,;"]+/).filter(Boolean))
    .filter((it) => it.length > 0);
  const countNumbers = (row: string[]): number => row.filter((it) => isFinite(Number(it))).length;
  if (rows.filter((it) => countNumbers(it) >= 3).length <= rows.length / 2) return true;
  const hasAxes = ["x", "y", "z"].every((axis) =>
    header.some((it) => new RegExp(`(^|[^a-z])${axis}($|[^a-z])`).test(it)),
  );
  const isAllNumbers = rows.slice(0, -1).every((it) => countNumbers(it) === it.length);
  return (
    /(^|[^a-z])id($|[^a-z])|accession|site|sherd/.test(header.join()) && !(hasAxes && isAllNumbers)
  );
}

/** Files go under the tab that is shown, except for catalogues and bags. In counting order. */
export function sortIntoTabs(files: SelectedFile[], shown: Tab): Promise<QueuedFile[]> {
  const chooseTab = async ({ file, isExplicit }: SelectedFile): Promise<Tab> => {
    if (isExplicit && /\.zip$/i.test(file.name)) return "bag";
    return /^[^.~].*\.[ct]sv$/i.test(file.name) && (await isCatalogue(file)) ? "catalogue" : shown;
  };
  const sorted = files.toSorted((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
  return Promise.all(sorted.map(async (it) => ({ ...it, tab: await chooseTab(it) })));
}
