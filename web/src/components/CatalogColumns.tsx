import { Button, Checkbox, Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { JSX } from "react";
import { refreshEverything } from "../api/cache";
import { call } from "../api/client";
import { useGet } from "../api/queries";
import { ErrorAlert } from "./Alerts";
import { Hint } from "./typography";

/** For editors: sets which columns read-only users see, and undoes the last import. */
export function CatalogColumns(): JSX.Element {
  const { data, error } = useGet(["catalog columns"], "/api/catalog/columns", {}, { staleTime: 0 });
  const mark = useMutation({
    mutationFn: ({ name, open }: { name: string; open: boolean }) =>
      call("post", "/api/catalog/columns", {
        body: open ? { open: [name] } : { withhold: [name] },
      }),
    onSettled: refreshEverything,
  });
  const undo = useMutation({
    mutationFn: () => call("post", "/api/catalog/undo", { body: {} }),
    onSettled: refreshEverything,
  });
  if (!data) return <ErrorAlert error={error} />;
  const { columns, waiting_rows, last_import } = data;
  return (
    <Stack gap="xs" align="start">
      {columns.length === 0 ? (
        <Hint>No catalogue has been added yet.</Hint>
      ) : (
        <Stack role="group" aria-label="Columns that read-only users see" gap="xs">
          <Text size="sm">
            Read-only users see only the ticked columns. Leave out any that could tell where a site
            is.
          </Text>
          <Group>
            {columns.map(({ name, open, has_coordinates }) => (
              <Checkbox
                key={name}
                label={has_coordinates ? `${name} (seems to hold coordinates)` : name}
                checked={open}
                onChange={() => mark.mutate({ name, open: !open })}
              />
            ))}
          </Group>
        </Stack>
      )}
      {waiting_rows > 0 && (
        <Hint>Rows that wait for their scans: {waiting_rows.toLocaleString()}</Hint>
      )}
      {undo.data && <Text size="sm">The import of {undo.data.name} was undone.</Text>}
      {last_import && (
        <Button variant="default" size="xs" loading={undo.isPending} onClick={() => undo.mutate()}>
          Undo the import of {last_import.name}
        </Button>
      )}
      <ErrorAlert error={mark.error ?? undo.error} />
    </Stack>
  );
}
