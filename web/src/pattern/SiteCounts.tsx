import { NativeSelect, Table, Text } from "@mantine/core";
import { useState, type JSX } from "react";
import { useColumns } from "../api/queries";
import { siteColumn } from "../components/Filters";
import { STATUSES } from "../components/MatchStatus";
import { MAX_HITS, type Candidate, type Candidates } from "./candidates";

const COUNTED = ["confirmed", "match", "uncertain"] as const;

function isCounted({ status }: Candidate): boolean {
  return COUNTED.some((it) => it === status);
}

/** Says so if nothing matches, or if the counts are incomplete. */
export function SearchSummary({ candidates, seeksDesigns }: Candidates): JSX.Element | null {
  const likely = candidates.filter(isCounted).length;
  if (likely >= MAX_HITS)
    return <Text size="sm">These are the best {MAX_HITS}. Filter them to count the rest.</Text>;
  if (likely > 0) return null;
  const sought = seeksDesigns ? "design" : "sherd";
  return (
    <Text size="sm">
      No {sought} matches{candidates.length > 0 && " better than by chance. These come nearest"}.
    </Text>
  );
}

/** Groups by value, ignoring case as the filters do. The largest group comes first. */
function groupBy(candidates: Candidate[], getValue: (it: Candidate) => string): Candidate[][] {
  const groups = new Map<string, Candidate[]>();
  for (const candidate of candidates) {
    const key = getValue(candidate).toLowerCase();
    groups.set(key, [...(groups.get(key) ?? []), candidate]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** How many of a design's sherds each site has, or each value of another field. */
export function SiteCounts({ candidates }: { candidates: Candidate[] }): JSX.Element | null {
  const columns = useColumns();
  const [selected, setSelected] = useState<string>();
  const column = selected ?? siteColumn(columns);
  const getValue = (it?: Candidate): string =>
    column === undefined ? "All" : (it?.match.catalog[column] ?? "Not recorded");
  const groups = groupBy(candidates.filter(isCounted), getValue);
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
                onChange={(event) => setSelected(event.target.value)}
              />
            )}
          </Table.Th>
          {COUNTED.map((it) => (
            <Table.Th key={it}>{STATUSES[it].label}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {groups.map((group) => (
          <Table.Tr key={getValue(group[0])}>
            <Table.Th scope="row" className="wrapping">
              {getValue(group[0])}
            </Table.Th>
            {COUNTED.map((it) => (
              <Table.Td key={it}>{group.filter(({ status }) => status === it).length}</Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
