import { Table } from "@mantine/core";
import type { JSX } from "react";
import type { RecordInfo } from "../api/types";

type Fact = [string, string | undefined | null];

/** How the file is read now. */
export function listReading(record: RecordInfo): Fact[] {
  const { kind, extent, units, mm_per_px, mm_per_unit, scale_basis, polarity, side, current } =
    record;
  const basis = scale_basis === "file" ? "from the file" : scale_basis;
  const { length_mm, columns, page } = current.settings;
  const scale = mm_per_unit ? `${mm_per_unit.toPrecision(4)} mm` : units;
  return [
    ["Treated as", record.is_rubbing ? "rubbing of a sherd" : kind],
    ["Size", extent && `${extent.width_mm.toFixed(0)} × ${extent.height_mm.toFixed(0)} mm`],
    [
      "Units",
      mm_per_px === null && kind !== "design"
        ? scale
          ? `${scale} (${basis})`
          : "not stated"
        : null,
    ],
    ["Pixel size", mm_per_px ? `${mm_per_px.toPrecision(3)} mm (${basis})` : null],
    ["Stated length", length_mm ? `${length_mm} mm` : null],
    ["Decorated side", side],
    ["Raised tone", polarity],
    ["Columns", columns],
    ["Page", page?.toString()],
  ];
}

export function listOrigin({ contents, current, reconstruction }: RecordInfo): Fact[] {
  const count = (it: number): string => it.toLocaleString();
  return [
    ["Scan", contents && `${count(contents.points)} points, ${count(contents.faces)} faces`],
    ["Reconstructed from", reconstruction?.sherds.map((it) => it.object).join(", ")],
    ["Retouched", reconstruction?.is_retouched ? "yes" : null],
    ["File", current.original.file.name],
    ["Added", new Date(current.added_at).toLocaleString()],
  ];
}

/** Facts without a value are left out. */
export function FactTable({ label, facts }: { label: string; facts: Fact[] }): JSX.Element {
  return (
    <Table variant="vertical" className="wrapping" aria-label={label}>
      <Table.Tbody>
        {facts
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <Table.Tr key={name}>
              <Table.Th w={150}>{name}</Table.Th>
              <Table.Td>{value}</Table.Td>
            </Table.Tr>
          ))}
      </Table.Tbody>
    </Table>
  );
}
