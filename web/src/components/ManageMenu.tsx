import { Button, Menu, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Settings2 } from "lucide-react";
import { useState, type JSX, type SyntheticEvent } from "react";
import { useNavigate } from "react-router";
import { forgetEverything } from "../api/cache";
import { runJob } from "../api/client";
import { authorName } from "../api/decisions";
import { fullName, type RecordInfo } from "../api/types";
import { recordUrl } from "../app/urlState";
import { ErrorAlert } from "./Alerts";
import { ToolbarButton } from "./ToolbarButton";

interface Change {
  effect: string;
  field: string;
  isReady: (typed: string, id: string) => boolean;
  /** Returns where to go next. */
  run: (typed: string, record: RecordInfo) => Promise<string>;
}

const CHANGES = {
  Rename: {
    effect:
      "Its decisions, regions and catalogue row follow it. Addresses with the old id stop working.",
    field: "The new id",
    isReady: (typed, id) => typed !== "" && typed !== id,
    run: async (new_id, record) => {
      const { objects } = await runJob("post", "/api/rename", {
        body: { name: fullName(record), new_id },
      });
      return recordUrl(objects[0] ?? record);
    },
  },
  Hold: {
    effect:
      "It is hidden from everyone, in every search and export, until it is released on the Status page. Nothing is deleted.",
    field: "Why (optional)",
    isReady: () => true,
    run: async (note, record) => {
      await runJob("post", "/api/holds", {
        body: { names: [fullName(record)], note, by: authorName() },
      });
      return "/status";
    },
  },
  Remove: {
    effect:
      "It is purged for good, with its original, its catalogue row and its regions. Only a backup can bring it back.",
    field: "Type its id to confirm",
    isReady: (typed, id) => typed.normalize() === id.trim(),
    run: async (_, record) => {
      await runJob("post", "/api/remove", { body: { names: [fullName(record)] } });
      return `/?kind=${record.kind}`;
    },
  },
} satisfies Record<string, Change>;

type Name = keyof typeof CHANGES;

function ChangeForm({ name, record }: { name: Name; record: RecordInfo }): JSX.Element {
  const { effect, field, isReady, run }: Change = CHANGES[name];
  const navigate = useNavigate();
  const [typed, setTyped] = useInputState(name === "Rename" ? record.id : "");
  const changing = useMutation({
    mutationFn: () => run(typed.trim(), record),
    onSuccess: forgetEverything,
  });
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    changing.mutate(undefined, { onSuccess: (url) => void navigate(url, { replace: true }) });
  };
  return (
    <Stack component="form" onSubmit={submit}>
      <Text size="sm">{effect}</Text>
      {name !== "Rename" && record.tray.length > 0 && (
        <Text size="sm">
          The other sherds of its tray stay, but their shared original can then no longer be
          downloaded.
        </Text>
      )}
      <TextInput label={field} value={typed} onChange={setTyped} data-autofocus />
      <ErrorAlert error={changing.error} />
      <Button
        type="submit"
        disabled={!isReady(typed.trim(), record.id)}
        loading={changing.isPending}
      >
        {name}
      </Button>
    </Stack>
  );
}

/** For editors: renames, holds or removes a record. */
export function ManageMenu({ record }: { record: RecordInfo }): JSX.Element {
  const [chosen, setChosen] = useState<Name>();
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ToolbarButton icon={Settings2}>Manage</ToolbarButton>
        </Menu.Target>
        <Menu.Dropdown>
          {(Object.keys(CHANGES) as Name[]).map((name) => (
            <Menu.Item key={name} onClick={() => setChosen(name)}>
              {name}…
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {chosen && (
        <Modal
          opened
          onClose={() => setChosen(undefined)}
          title={`${chosen} ${record.id}`}
          className="wrapping"
        >
          <ChangeForm name={chosen} record={record} />
        </Modal>
      )}
    </>
  );
}
