import { Button, Modal, Stack, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { GitCompareArrows } from "lucide-react";
import type { JSX, SyntheticEvent } from "react";
import { useNavigate } from "react-router";
import { compareUrl } from "../app/places";
import { ToolbarButton } from "../components/ToolbarButton";

/** Asks for another object's id, and opens the comparison. */
export function CompareWith({ id }: { id: string }): JSX.Element {
  const navigate = useNavigate();
  const [isOpen, { open, close }] = useDisclosure();
  const [other, setOther] = useInputState("");
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    void navigate(compareUrl({ name: `object:${id}` }, { name: `object:${other.trim()}` }));
  };
  return (
    <>
      <ToolbarButton icon={GitCompareArrows} onClick={open}>
        Compare with…
      </ToolbarButton>
      <Modal opened={isOpen} onClose={close} title={`Compare ${id}`}>
        <Stack component="form" onSubmit={submit}>
          <TextInput
            label="The other object's id"
            value={other}
            onChange={setOther}
            data-autofocus
          />
          <Button type="submit" disabled={!other.trim()}>
            Compare
          </Button>
        </Stack>
      </Modal>
    </>
  );
}
