import { NativeSelect, Table } from "@mantine/core";
import { useState, type JSX } from "react";
import { useColumns } from "../api/queries";
import { siteColumn } from "../parts/Filters";
import { STANDINGS } from "../parts/Standing";
import type { Candidate } from "./candidates";

const COUNTED = ["confirmed", "match", "uncertain"] as const;

export function isCounted({ standing }: Candidate): boolean {
  return COUNTED.some((it) => it === standing);
}

/** As the filters do, it takes values that differ only in case for one. The largest comes first. */
function grouped(candidates: Candidate[], valueOf: (it: Candidate) => string): Candidate[][] {
  const groups = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    const key = valueOf(candidate).toLowerCase();
    groups.set(key, [...(groups.get(key) ?? []), candidate]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** How many of a design's sherds each site has, or each value of another field. */
export function SiteCounts({ candidates }: { candidates: Candidate[] }): JSX.Element | null {
  const columns = useColumns();
  const [chosen, setChosen] = useState<string>();
  const column = chosen ?? siteColumn(columns);
  const valueOf = (it?: Candidate): string =>
    column === undefined ? "All" : (it?.match.catalog[column] ?? "Not recorded");
  const groups = grouped(candidates.filter(isCounted), valueOf);
  if (groups.length === 0) return null;
  return (
    <Table aria-label="Counts" className="counts" fz="xs" horizontalSpacing={4} verticalSpacing={3}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>
            {column === undefined ? (
              "Sherds"
            ) : (
              <NativeSelect
                aria-label="Count by"
                size="xs"
                data={columns}
                value={column}
                onChange={(event) => setChosen(event.target.value)}
              />
            )}
          </Table.Th>
          {COUNTED.map((it) => (
            <Table.Th key={it}>{STANDINGS[it].label}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {groups.map((group) => (
          <Table.Tr key={valueOf(group[0])}>
            <Table.Th scope="row" className="wrapping">
              {valueOf(group[0])}
            </Table.Th>
            {COUNTED.map((it) => (
              <Table.Td key={it}>{group.filter(({ standing }) => standing === it).length}</Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
