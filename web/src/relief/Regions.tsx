import { Button, CloseButton, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Bookmark } from "lucide-react";
import { useState, type JSX, type SyntheticEvent } from "react";
import { cache } from "../api/cache";
import { call } from "../api/client";
import { useMayEdit } from "../api/queries";
import { useUrlState } from "../app/urlState";
import { ErrorAlert } from "../components/Alerts";
import { ToolbarButton } from "../components/ToolbarButton";
import type { QueryRegion } from "../viewer3d/model";
import { saveRegion } from "./hitDecisions";
import { regionParams, useRegions } from "./similarSearch";

interface Props {
  id: string;
  selection: QueryRegion;
}

export function SaveRegion({ id, selection }: Props): JSX.Element {
  const { replace } = useUrlState();
  const [isOpen, { open, close }] = useDisclosure();
  const [name, setName] = useInputState("");
  const saving = useMutation({ mutationFn: () => saveRegion(name.trim(), id, selection) });
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    saving.mutate(undefined, {
      onSuccess: (region) => replace({ region: region.name, at: null, radius: null }),
    });
  };
  return (
    <>
      <ToolbarButton icon={Bookmark} onClick={open}>
        Save region
      </ToolbarButton>
      <Modal opened={isOpen} onClose={close} title="Save this region">
        <Stack component="form" onSubmit={submit}>
          <TextInput
            label="Its name"
            description="Everyone can then search with it, and its matches can be confirmed."
            maxLength={100}
            value={name}
            onChange={setName}
            data-autofocus
          />
          <ErrorAlert error={saving.error} />
          <Button type="submit" disabled={!name.trim()} loading={saving.isPending}>
            Save
          </Button>
        </Stack>
      </Modal>
    </>
  );
}

/** The regions that are saved on an object. */
export function Regions({ id }: { id: string }): JSX.Element | null {
  const { params, push, replace } = useUrlState();
  const regions = useRegions(id);
  const mayEdit = useMayEdit();
  const [toDelete, setToDelete] = useState<string>();
  const deleting = useMutation({
    mutationFn: (name: string) => call("delete", "/api/regions/{name}", { name: `region:${name}` }),
    onSuccess: () => void cache.invalidateQueries({ queryKey: ["regions"] }),
  });
  const onDeleted = (_: unknown, name: string): void => {
    setToDelete(undefined);
    if (params.get("region") === name) replace(regionParams(null));
  };
  const cancelDelete = (): void => {
    setToDelete(undefined);
    deleting.reset();
  };
  if (regions.length === 0) return null;
  return (
    <Group gap={6} role="group" aria-label="Saved regions">
      {regions.map(({ name }) => (
        <span key={name} className="condition" data-selected={params.get("region") === name}>
          <button
            className="wrapping"
            aria-pressed={params.get("region") === name}
            onClick={() => push(regionParams({ region: name }))}
          >
            <Bookmark size={13} /> {name}
          </button>
          {mayEdit && (
            <CloseButton
              aria-label={`Delete the region ${name}`}
              onClick={() => setToDelete(name)}
            />
          )}
        </span>
      ))}
      <Modal opened={toDelete !== undefined} onClose={cancelDelete} title="Delete this region?">
        <Stack>
          <Text className="wrapping">“{toDelete}” will be gone for everyone. The scan stays.</Text>
          <ErrorAlert error={deleting.error} />
          <Button
            loading={deleting.isPending}
            onClick={() => toDelete && deleting.mutate(toDelete, { onSuccess: onDeleted })}
          >
            Delete
          </Button>
        </Stack>
      </Modal>
    </Group>
  );
}
