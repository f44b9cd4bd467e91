import { Anchor, Button, Group, Text, TextInput, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState, type JSX } from "react";
import { useNavigate } from "react-router";
import { refreshEverything } from "../api/cache";
import { call, runJob } from "../api/client";
import { authorName } from "../api/decisions";
import { useGet, useMayEdit } from "../api/queries";
import { recordUrl, useUrlState } from "../app/urlState";
import { ErrorAlert } from "../components/Alerts";
import { Loading } from "../components/Loading";
import { StatusBadge } from "../components/MatchStatus";
import { SearchState } from "../components/Progress";
import { Heading, Hint, TextLink } from "../components/typography";
import { ExportMenu } from "../export/ExportMenu";
import { save } from "../export/files";
import { useEdits, useMosaic, type Edits, type Mosaic } from "./mosaic";
import { MemberPane, MosaicPane } from "./MosaicPanes";

const EXPORTS = {
  "drawing.png": "Drawing (PNG)",
  "drawing.svg": "Drawing (SVG)",
  "relief.png": "Blended relief (PNG)",
  "support.png": "Map of support (PNG)",
  "outlines.png": "Outlines of the sherds (PNG)",
};

interface FormProps {
  label: string;
  action: string;
  isDisabled?: boolean;
  onSubmit: (text: string) => Promise<void>;
}

function NameForm({ label, action, isDisabled = false, onSubmit }: FormProps): JSX.Element {
  const [text, setText] = useState("");
  const { mutate, isPending, error } = useMutation({
    mutationFn: onSubmit,
    onSuccess: () => setText(""),
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate(text.trim());
      }}
    >
      <Group gap="xs" align="end" wrap="nowrap" mb={4}>
        <TextInput
          size="xs"
          flex={1}
          label={label}
          value={text}
          onChange={(it) => setText(it.currentTarget.value)}
        />
        <Button type="submit" size="xs" loading={isPending} disabled={isDisabled || !text.trim()}>
          {action}
        </Button>
      </Group>
      <ErrorAlert error={error} />
    </form>
  );
}

interface ListProps {
  edits: Edits;
  mosaic: Mosaic | undefined;
  selected: string | undefined;
}

function SherdLists({ edits, mosaic, selected }: ListProps): JSX.Element {
  const { replace } = useUrlState();
  const describe = (id: string): string => {
    const placed = mosaic?.placed.find((it) => it.object === id);
    if (placed) return mosaic?.pieces === 1 ? "placed" : `piece ${placed.piece}`;
    return mosaic?.left_out.find((it) => it.object === id)?.reason ?? "";
  };
  const candidates = mosaic?.candidates ?? [];
  const others = [...new Set([...candidates.map((it) => it.object), ...edits.takenOut])];
  return (
    <div className="scrolling">
      <ul className="queue" aria-label="Its sherds">
        {edits.sherds.map((id) => (
          <li key={id} aria-current={id === selected}>
            <Anchor
              component="button"
              size="sm"
              c="black"
              className="wrapping"
              onClick={() => replace({ hit: id })}
            >
              {id}
            </Anchor>
            <Text size="xs" ta="right">
              {describe(id)}
            </Text>
          </li>
        ))}
      </ul>
      {others.length > 0 && (
        <Title order={3} size="h5" mt="sm">
          Candidates
        </Title>
      )}
      <ul className="queue" aria-label="Candidates">
        {others.map((id) => {
          const verdict = candidates.find((it) => it.object === id)?.verdict;
          return (
            <li key={id}>
              <TextLink
                to={recordUrl({ kind: "sherd", id })}
                size="sm"
                flex={1}
                className="wrapping"
              >
                {id}
              </TextLink>
              {edits.takenOut.includes(id) ? (
                <Hint>taken out</Hint>
              ) : (
                verdict && <StatusBadge status={verdict} />
              )}
              <Button
                variant="default"
                size="compact-xs"
                aria-label={`Add ${id}`}
                onClick={() => edits.add(id)}
              >
                Add
              </Button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function Workspace({ id, members }: { id: string; members: string[] }): JSX.Element {
  const edits = useEdits(members);
  const search = useMosaic(edits.request);
  const mosaic = search.result;
  const hit = useUrlState().params.get("hit");
  const selected = edits.sherds.find((it) => it === hit) ?? edits.sherds[0];
  const mayEdit = useMayEdit();
  const navigate = useNavigate();
  const exports = Object.entries(EXPORTS).map(([name, label]) => {
    const file = mosaic?.files.get(name);
    return [label, file && (() => save(file, `${id}-${name}`))] as const;
  });
  const addSherd = async (name: string): Promise<void> =>
    edits.add((await call("get", "/api/objects/{name}", { name })).summary.id);
  const saveDesign = async (name: string): Promise<void> => {
    const body = { name, reconstruction: edits.request, by: authorName() };
    const { saved } = await runJob("post", "/api/reconstructions", { body });
    await navigate(recordUrl({ kind: "design", id: saved ?? name }));
    void refreshEverything();
  };
  return (
    <div className="workspace">
      <MosaicPane mosaic={mosaic} selected={selected} />
      {selected === undefined ? <div /> : <MemberPane id={selected} edits={edits} />}
      <aside className="results" aria-label="Sherds">
        <Group justify="space-between" className="pane-header">
          <Title order={2}>
            {mosaic ? `${mosaic.placed.length} of ${edits.sherds.length} placed` : "Sherds"}
          </Title>
          <ExportMenu
            actions={Object.fromEntries(exports)}
            figures={{
              Figure:
                !!mosaic?.pieces &&
                ((page) =>
                  runJob("post", "/api/reconstruct", {
                    body: { ...edits.request, figure: { page } },
                  })),
            }}
          />
        </Group>
        <SearchState search={search} />
        <SherdLists edits={edits} mosaic={mosaic} selected={selected} />
        <NameForm label="Another sherd's id" action="Add it" onSubmit={addSherd} />
        {mayEdit && (
          <NameForm
            label="Name of the design"
            action="Save"
            isDisabled={!mosaic?.pieces}
            onSubmit={saveDesign}
          />
        )}
      </aside>
    </div>
  );
}

export function MosaicPage(): JSX.Element {
  const id = useUrlState().params.get("id") ?? "";
  // Never refetched, so that what is saved is what was shown.
  const found = useGet(
    ["group", id],
    "/api/groups",
    { query: { id, limit: 1 } },
    { staleTime: "static", gcTime: 0 },
  );
  return (
    <>
      <div className="titlebar">
        <Heading>{`Group ${id}`}</Heading>
        <Hint flex={1}>Its design, rebuilt from its sherds</Hint>
      </div>
      <Loading query={found}>
        {({ groups }) => <Workspace key={id} id={id} members={groups[0]?.sherds ?? []} />}
      </Loading>
    </>
  );
}
