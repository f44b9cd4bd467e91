import { Button, CloseButton, Group, Popover, Select, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue, useInputState } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { ListFilter } from "lucide-react";
import { useState, type JSX } from "react";
import { useColumns, useGet } from "../api/queries";
import { useUrlState } from "../app/urlState";
import { ErrorAlert } from "./Alerts";
import { Hint } from "./typography";

/** The column for the site where objects were found, or else the first column. */
export function siteColumn(columns: string[]): string | undefined {
  return columns.find((it) => it === "site") ?? columns.find((it) => /site/.test(it)) ?? columns[0];
}

function Values({ column, onPick }: { column: string; onPick: (it: string) => void }): JSX.Element {
  const [typed, setTyped] = useInputState("");
  const [text] = useDebouncedValue(typed, 200);
  const query = { column, text };
  const keepShown = { placeholderData: keepPreviousData };
  const { data, error } = useGet(["values", query], "/api/catalog/values", { query }, keepShown);
  return (
    <>
      <TextInput
        aria-label="Look for a value"
        placeholder="Look for a value"
        value={typed}
        onChange={setTyped}
      />
      <ErrorAlert error={error} />
      <div className="choices">
        {data?.values.map(({ value, count }) => (
          <button key={value} onClick={() => onPick(value)}>
            <span className="wrapping">{value}</span>
            <Hint span>{count.toLocaleString()}</Hint>
          </button>
        ))}
      </div>
      {data && data.total !== data.values.length && (
        <Hint size="xs">
          These are the commonest of {data.total.toLocaleString()}. Type to find others.
        </Hint>
      )}
      {data?.total === 0 && <Text size="sm">No value has that in it.</Text>}
    </>
  );
}

/** Catalogue filters, kept in the URL as `where`. */
export function Filters({ size = "xs" }: { size?: "xs" | "sm" }): JSX.Element | null {
  const { params, push } = useUrlState();
  const where = params.getAll("where");
  const columns = useColumns();
  const [isOpen, setOpen] = useState(false);
  const [selected, setSelected] = useState<string | null>(null);
  const column = selected ?? siteColumn(columns);
  if (column === undefined && where.length === 0) return null;
  const change = (conditions: string[]): void => {
    setOpen(false);
    push({ where: [...new Set(conditions)], hit: null });
  };
  return (
    <Group gap="xs">
      {column !== undefined && (
        <Popover opened={isOpen} onChange={setOpen} width={300} shadow="md" trapFocus returnFocus>
          <Popover.Target>
            <Button
              variant="default"
              size={size}
              leftSection={<ListFilter size={16} />}
              onClick={() => setOpen(!isOpen)}
            >
              Filter
            </Button>
          </Popover.Target>
          <Popover.Dropdown>
            <Stack gap="xs">
              <Select
                label="Catalogue field"
                data={columns}
                value={column}
                allowDeselect={false}
                onChange={setSelected}
                comboboxProps={{ withinPortal: false }}
              />
              <Values
                key={column}
                column={column}
                onPick={(it) => change([...where, `${column}=${it}`])}
              />
            </Stack>
          </Popover.Dropdown>
        </Popover>
      )}
      {where.map((condition) => (
        <span key={condition} className="condition">
          <span className="wrapping">{condition.replace("=", ": ")}</span>
          <CloseButton
            aria-label={`Stop filtering by ${condition}`}
            onClick={() => change(where.filter((it) => it !== condition))}
          />
        </span>
      ))}
    </Group>
  );
}
