import { Button, FileButton, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { PencilRuler } from "lucide-react";
import { useState, type JSX } from "react";
import { useNavigate } from "react-router";
import { useDrop } from "../adding/drop";
import { cache, refreshEverything } from "../api/cache";
import { runJob } from "../api/client";
import { useMayEdit } from "../api/queries";
import type { Settings } from "../api/types";
import { addressOf, useAddress } from "../app/address";
import type { Source } from "../flat/flat";
import { Heading } from "../parts/Heading";
import { Problem } from "../parts/Problem";
import { Bench } from "./Bench";
import { readDrawing, sourceOf, type Drawing } from "./drawing";
import { Measuring, type Measurement } from "./Measuring";

interface Work {
  drawing: Drawing;
  measurement: Measurement;
  settings?: Settings;
}

/** It outlives the view, so that Back from one of its sherds finds it again. */
function useWork(): [Work | undefined, (work: Work) => void] {
  const queryKey = ["new drawing"];
  const { data } = useQuery<Work>({ queryKey, queryFn: skipToken, gcTime: Infinity });
  return [data, (work) => cache.setQueryData(queryKey, work)];
}

function Keep({ source, file }: { source: Source; file: File }): JSX.Element {
  const navigate = useNavigate();
  const [isOpen, { open, close }] = useDisclosure();
  const [id, setId] = useState(source.id);
  const keeping = useMutation({
    mutationFn: () => {
      const query = {
        ...source.subject.settings,
        name: `${id.trim()}${file.name.slice(source.id.length)}`,
      };
      return runJob("post", "/api/designs", { query, body: file });
    },
    onSuccess: () => void refreshEverything(),
  });
  const keep = (): void =>
    keeping.mutate(undefined, {
      onSuccess: ({ objects: [design] }) => design && void navigate(addressOf(design)),
    });
  return (
    <>
      <Button size="xs" onClick={open}>
        Keep as a design
      </Button>
      <Modal opened={isOpen} onClose={close} title="Keep as a design">
        <Stack>
          <TextInput
            label="Its id"
            value={id}
            onChange={(event) => setId(event.target.value)}
            data-autofocus
          />
          <Problem error={keeping.error} />
          <Button disabled={!id.trim()} loading={keeping.isPending} onClick={keep}>
            Keep
          </Button>
        </Stack>
      </Modal>
    </>
  );
}

/** Searches with a drawing that is not stored, once its scale has been measured. */
export function NewDrawingPage(): JSX.Element {
  const { params, go } = useAddress();
  const [work, setWork] = useWork();
  const mayEdit = useMayEdit();
  const reading = useMutation({
    mutationFn: readDrawing,
    onSuccess: (drawing) => {
      setWork({ drawing, measurement: { line: [] } });
      go({ step: null, part: null, hit: null });
    },
  });
  useDrop(([first]) => first && reading.mutate(first.file));
  const source = work?.settings && params.has("step") && sourceOf(work.drawing, work.settings);
  const choose = (label: string, look: object): JSX.Element => (
    <FileButton
      onChange={(file) => file && reading.mutate(file)}
      accept=".png,.tif,.tiff,.jpg,.jpeg"
      inputProps={{ "aria-label": "Drawing" }}
    >
      {(props) => (
        <Button {...props} {...look} loading={reading.isPending}>
          {label}
        </Button>
      )}
    </FileButton>
  );

  if (!work) {
    return (
      <div className="welcome">
        <PencilRuler size={44} />
        <Heading>Search with a new drawing</Heading>
        <Text>
          Drop a PNG, TIFF or JPEG picture here. You then measure its scale on it, and see the
          sherds that carry it. Nothing is stored{mayEdit && " unless you keep it"}.
        </Text>
        {choose("Choose a drawing", {})}
        <Problem error={reading.error} />
      </div>
    );
  }
  return (
    <>
      <div className="titlebar">
        <Heading>{work.drawing.file.name}</Heading>
        <Text size="sm" c="dimmed" flex={1}>
          Not stored, so its address cannot be shared
        </Text>
        <Group gap="xs">
          {source && mayEdit && <Keep source={source} file={work.drawing.file} />}
          {source && (
            <Button variant="default" size="xs" onClick={() => go({ step: null, part: null })}>
              Measure again
            </Button>
          )}
          {choose("Another drawing", { variant: "default", size: "xs" })}
        </Group>
      </div>
      <Problem error={reading.error} />
      {source ? (
        <Bench query={source} />
      ) : (
        <Measuring
          key={sourceOf(work.drawing, {}).key}
          picture={work.drawing.picture}
          initial={work.measurement}
          onDone={(measurement, settings) => {
            setWork({ ...work, measurement, settings });
            go({ step: "search" });
          }}
        />
      )}
    </>
  );
}
