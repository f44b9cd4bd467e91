import { Pagination, Table, Text, Title } from "@mantine/core";
import type { JSX } from "react";
import { useGet } from "../api/queries";
import type { Query, Schemas } from "../api/types";
import { useUrlState } from "../app/urlState";
import { Warnings } from "../components/Alerts";
import { Loading } from "../components/Loading";
import { Hint } from "../components/typography";
import { DesignLink, designName, SherdLinks } from "./SherdLinks";

type Row = Schemas["DesignRow"];
type Cell = Schemas["TableCell"];

const PAGE_SIZE = 50;

function placeName(value: string): string {
  return value || "Not recorded";
}

function cellKey({ design, group }: Row, { value }: Cell): string {
  return JSON.stringify([design, group, value]);
}

function Counts({ confirmed, proposed }: { confirmed: number; proposed: number }): JSX.Element {
  return (
    <>
      {confirmed > 0 && <b>{confirmed}</b>} {proposed > 0 && <Hint span>({proposed})</Hint>}
    </>
  );
}

function CellButton({ row, cell }: { row: Row; cell: Cell }): JSX.Element {
  const { params, replace } = useUrlState();
  const [confirmed, proposed] = [cell.confirmed.length, cell.proposed.length];
  return (
    <button
      aria-label={`${designName(row)} at ${placeName(cell.value)}: ${confirmed} confirmed, ${proposed} proposed`}
      aria-pressed={params.get("hit") === cellKey(row, cell)}
      onClick={() => replace({ hit: cellKey(row, cell) })}
    >
      <Counts confirmed={confirmed} proposed={proposed} />
    </button>
  );
}

function Crosstab({ table: { values, rows } }: { table: Schemas["TableResult"] }): JSX.Element {
  return (
    <Table
      className="crosstab"
      aria-label="Designs by place"
      withTableBorder
      withColumnBorders
      verticalSpacing={3}
      horizontalSpacing={6}
    >
      <Table.Thead>
        <Table.Tr>
          {["Design", ...values.map(placeName), "All"].map((it, index) => (
            <Table.Th key={index}>{it}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row) => {
          const cells = new Map(row.cells.map((it) => [it.value, it]));
          return (
            <Table.Tr key={JSON.stringify([row.design, row.group])}>
              <Table.Th scope="row">
                <DesignLink {...row} />
              </Table.Th>
              {values.map((value) => {
                const cell = cells.get(value);
                return (
                  <Table.Td key={value}>{cell && <CellButton row={row} cell={cell} />}</Table.Td>
                );
              })}
              <Table.Td>
                <Counts {...row} />
              </Table.Td>
            </Table.Tr>
          );
        })}
      </Table.Tbody>
    </Table>
  );
}

function Chosen({ rows }: { rows: Row[] }): JSX.Element {
  const hit = useUrlState().params.get("hit");
  const [row, cell] =
    rows
      .flatMap((row) => row.cells.map((cell) => [row, cell] as const))
      .find((it) => cellKey(...it) === hit) ?? [];
  if (!row || !cell) return <Hint>Choose a cell to see its sherds.</Hint>;
  return (
    <div className="scrolling" key={hit}>
      <Title order={2} mb="xs" className="wrapping">
        {designName(row)} at {placeName(cell.value)}
      </Title>
      <SherdLinks label="Confirmed" ids={cell.confirmed} design={row.design} />
      <SherdLinks label="Only proposed" ids={cell.proposed} design={row.design} />
    </div>
  );
}

export function DesignTable({ query }: { query: Query<"get", "/api/table"> }): JSX.Element {
  const { params, push } = useUrlState();
  const page = Math.max(1, Math.trunc(Number(params.get("page"))) || 1);
  const paged = { ...query, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
  const found = useGet(["sites", "table", paged], "/api/table", { query: paged });
  return (
    <Loading query={found}>
      {(table) => (
        <>
          <Warnings notices={table.notices} />
          <div className="workspace single">
            <div className="pane wrapping">
              <Text size="sm">
                <b>Bold</b> sherds are confirmed. Those in (brackets) are only proposed.
              </Text>
              <div className="scrolling">
                {table.total > 0 ? (
                  <Crosstab table={table} />
                ) : (
                  <Text>No sherd has such a design yet.</Text>
                )}
              </div>
              <Pagination
                hideWithOnePage={page === 1}
                total={Math.ceil(table.total / PAGE_SIZE)}
                value={page}
                onChange={(it) => push({ page: String(it), hit: null })}
                getControlProps={(it) => ({ "aria-label": `The ${it} page` })}
              />
            </div>
            <aside className="results" aria-label="Sherds">
              <Chosen rows={table.rows} />
            </aside>
          </div>
        </>
      )}
    </Loading>
  );
}
