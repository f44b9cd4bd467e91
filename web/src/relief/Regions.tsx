import { Button, CloseButton, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Bookmark } from "lucide-react";
import { useState, type JSX, type SyntheticEvent } from "react";
import { cache } from "../api/cache";
import { call } from "../api/client";
import { useMayEdit } from "../api/queries";
import { useAddress } from "../app/address";
import { Problem } from "../parts/Problem";
import type { Marking } from "../solid/model";
import { markedAs, useRegions } from "./likeness";
import { saveRegion } from "./linking";

export function SaveRegion({ id, marking }: { id: string; marking: Marking }): JSX.Element {
  const { amend } = useAddress();
  const [isOpen, { open, close }] = useDisclosure();
  const [name, setName] = useState("");
  const saving = useMutation({
    mutationFn: () => saveRegion(name.trim(), id, marking),
  });
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    saving.mutate(undefined, {
      onSuccess: (region) => amend({ region: region.name, at: null, radius: null }),
    });
  };
  return (
    <>
      <Button variant="default" size="xs" leftSection={<Bookmark size={15} />} onClick={open}>
        Save region
      </Button>
      <Modal opened={isOpen} onClose={close} title="Save this region">
        <Stack component="form" onSubmit={submit}>
          <TextInput
            label="Its name"
            description="Everyone can then search with it, and its matches can be confirmed."
            maxLength={100}
            value={name}
            onChange={(event) => setName(event.target.value)}
            data-autofocus
          />
          <Problem error={saving.error} />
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
  const { params, go, amend } = useAddress();
  const regions = useRegions(id);
  const mayEdit = useMayEdit();
  const [doomed, setDoomed] = useState<string>();
  const deleting = useMutation({
    mutationFn: (name: string) => call("delete", "/api/regions/{name}", { name: `region:${name}` }),
    onSuccess: () => void cache.invalidateQueries({ queryKey: ["regions"] }),
  });
  const forget = (_: unknown, name: string): void => {
    setDoomed(undefined);
    if (params.get("region") === name) amend(markedAs(null));
  };
  const spare = (): void => {
    setDoomed(undefined);
    deleting.reset();
  };
  if (regions.length === 0) return null;
  return (
    <Group gap={6} role="group" aria-label="Saved regions">
      {regions.map(({ name }) => (
        <span key={name} className="condition" data-chosen={params.get("region") === name}>
          <button
            className="wrapping"
            aria-pressed={params.get("region") === name}
            onClick={() => go(markedAs({ region: name }))}
          >
            <Bookmark size={13} /> {name}
          </button>
          {mayEdit && (
            <CloseButton aria-label={`Delete the region ${name}`} onClick={() => setDoomed(name)} />
          )}
        </span>
      ))}
      <Modal opened={doomed !== undefined} onClose={spare} title="Delete this region?">
        <Stack>
          <Text className="wrapping">“{doomed}” will be gone for everyone. The scan stays.</Text>
          <Problem error={deleting.error} />
          <Button
            loading={deleting.isPending}
            onClick={() => doomed && deleting.mutate(doomed, { onSuccess: forget })}
          >
            Delete
          </Button>
        </Stack>
      </Modal>
    </Group>
  );
}
