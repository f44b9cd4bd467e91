import { Button, FileButton, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { PencilRuler } from "lucide-react";
import type { JSX } from "react";
import { useNavigate } from "react-router";
import { cache, refreshEverything } from "../api/cache";
import { runJob } from "../api/client";
import { useMayEdit } from "../api/queries";
import type { Settings } from "../api/types";
import { recordUrl, useUrlState } from "../app/urlState";
import { ErrorAlert } from "../components/Alerts";
import { ToolbarButton } from "../components/ToolbarButton";
import { Heading, Hint } from "../components/typography";
import { useDrop } from "../upload/drop";
import type { Source } from "../viewer2d/PatternImage";
import { readDrawing, toSource, type Drawing } from "./drawing";
import { MatchView } from "./MatchView";
import { ScaleCalibration, type Measurement } from "./ScaleCalibration";

interface DrawingState {
  drawing: Drawing;
  measurement: Measurement;
  settings?: Settings;
}

/** Kept in the query cache, so that it survives a visit to one of the hits and Back. */
function useDrawingState(): [DrawingState | undefined, (state: DrawingState) => void] {
  const queryKey = ["new drawing"];
  const { data } = useQuery<DrawingState>({ queryKey, queryFn: skipToken, gcTime: Infinity });
  return [data, (state) => cache.setQueryData(queryKey, state)];
}

const KEEPING_REMEDIES = {
  prefix_or_replace: "give it another id",
  not_held: "if it is another object, give it another id",
};

function Keep({ source, file }: { source: Source; file: File }): JSX.Element {
  const navigate = useNavigate();
  const [isOpen, { open, close }] = useDisclosure();
  const [id, setId] = useInputState(source.id);
  const keeping = useMutation({
    mutationFn: () => {
      const name = `${id.trim()}${file.name.slice(source.id.length)}`;
      const query = { ...source.subject.settings, name };
      return runJob("post", source.kind === "design" ? "/api/designs" : "/api/objects", {
        query,
        body: file,
      });
    },
    onSuccess: () => void refreshEverything(),
  });
  const keep = (): void =>
    keeping.mutate(undefined, {
      onSuccess: ({ objects: [kept] }) => kept && void navigate(recordUrl(kept)),
    });
  return (
    <>
      <Button size="xs" onClick={open}>
        Keep as a {source.kind}
      </Button>
      <Modal opened={isOpen} onClose={close} title={`Keep as a ${source.kind}`}>
        <Stack>
          <TextInput label="Its id" value={id} onChange={setId} data-autofocus />
          <ErrorAlert error={keeping.error} remedies={KEEPING_REMEDIES} />
          <Button disabled={!id.trim()} loading={keeping.isPending} onClick={keep}>
            Keep
          </Button>
        </Stack>
      </Modal>
    </>
  );
}

/** Searches with a drawing or rubbing that is not stored, once its scale has been measured. */
export function NewDrawingPage(): JSX.Element {
  const { params, push } = useUrlState();
  const [state, setState] = useDrawingState();
  const mayEdit = useMayEdit();
  const reading = useMutation({
    mutationFn: readDrawing,
    onSuccess: (drawing) => {
      setState({ drawing, measurement: { line: [] }, settings: drawing.image ? undefined : {} });
      push({ step: null, part: null, hit: null });
    },
  });
  useDrop(([first]) => first && reading.mutate(first.file));
  const image = state?.drawing.image;
  const source =
    state?.settings && (params.has("step") || !image) && toSource(state.drawing, state.settings);
  const filePicker = (label: string, buttonProps: object): JSX.Element => (
    <FileButton
      onChange={(file) => file && reading.mutate(file)}
      accept=".png,.tif,.tiff,.jpg,.jpeg,.svg,.pdf"
      inputProps={{ "aria-label": "Drawing" }}
    >
      {(props) => (
        <Button {...props} {...buttonProps} loading={reading.isPending}>
          {label}
        </Button>
      )}
    </FileButton>
  );

  if (!state) {
    return (
      <div className="welcome">
        <PencilRuler size={44} />
        <Heading>Search with a new drawing</Heading>
        <Text>
          Drop a drawing here, as PNG, TIFF, JPEG, SVG or PDF. You then measure its scale on it, if
          need be, and see the sherds that carry it. For a rubbing, you see the designs that it may
          show. Nothing is stored{mayEdit && " unless you keep it"}.
        </Text>
        {filePicker("Choose a drawing", {})}
        <ErrorAlert error={reading.error} />
      </div>
    );
  }
  return (
    <>
      <div className="titlebar">
        <Heading>{state.drawing.file.name}</Heading>
        <Hint flex={1}>Not stored, so its address cannot be shared</Hint>
        <Group gap="xs">
          {source && mayEdit && <Keep source={source} file={state.drawing.file} />}
          {source && image && (
            <ToolbarButton onClick={() => push({ step: null, part: null })}>
              Measure again
            </ToolbarButton>
          )}
          {filePicker("Another drawing", { variant: "default", size: "xs" })}
        </Group>
      </div>
      <ErrorAlert error={reading.error} />
      {source && <MatchView query={source} />}
      {!source && image && (
        <ScaleCalibration
          key={toSource(state.drawing, {}).key}
          image={image}
          initial={state.measurement}
          onDone={(measurement, settings) => {
            setState({ ...state, measurement, settings });
            push({ step: "search" });
          }}
        />
      )}
    </>
  );
}
