import { Button, Group, Modal, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Box, LayoutGrid } from "lucide-react";
import type { JSX } from "react";
import { Link } from "react-router";
import { toDataUrl } from "../api/base64";
import { fetchFile } from "../api/client";
import { fullName, type RecordInfo } from "../api/types";
import { recordUrl } from "../app/urlState";
import { ErrorAlert, Warnings } from "../components/Alerts";
import { useCorrection } from "../components/CorrectionForm";
import { Loading } from "../components/Loading";
import { RecordBar } from "../components/RecordBar";
import { SideButtons } from "../components/SideButtons";
import { ToolbarButton } from "../components/ToolbarButton";
import { storedSource } from "../viewer2d/PatternImage";
import { MatchView } from "./MatchView";

function Tray({ record: { summary, tray } }: { record: RecordInfo }): JSX.Element {
  const name = fullName(summary);
  const image = useQuery({
    queryKey: ["tray", name],
    queryFn: async ({ signal }) =>
      toDataUrl(await fetchFile("/api/pictures/{name}", { name, query: { of: "tray" }, signal })),
  });
  return (
    <Stack>
      <Loading query={image}>
        {(url) => (
          <img className="tray" src={url} alt="The sherds where they lay, each with its id" />
        )}
      </Loading>
      <Group gap="xs">
        {tray.map((id) => (
          <Button
            key={id}
            component={Link}
            to={recordUrl({ kind: "sherd", id })}
            variant={id === summary.id ? "filled" : "default"}
            aria-current={id === summary.id}
          >
            {id}
          </Button>
        ))}
      </Group>
    </Stack>
  );
}

export function SherdPage({ record }: { record: RecordInfo }): JSX.Element {
  const { summary } = record;
  const [hasTray, tray] = useDisclosure();
  const correction = useCorrection(summary);

  return (
    <>
      <RecordBar record={record}>
        {record.tray.length > 0 && (
          <ToolbarButton icon={LayoutGrid} onClick={tray.open}>
            Its tray
          </ToolbarButton>
        )}
        <ToolbarButton icon={Box} component={Link} to={recordUrl(summary, { as: "relief" })}>
          In 3D
        </ToolbarButton>
        <SideButtons summary={summary} correction={correction} />
      </RecordBar>
      <ErrorAlert error={correction.error} />
      <Warnings notices={summary.notices} />
      <MatchView query={storedSource(summary)} decisions={record.decisions} />
      <Modal opened={hasTray} onClose={tray.close} title="Which sherd is which" size="xl">
        <Tray record={record} />
      </Modal>
    </>
  );
}

export function DesignPage({ record }: { record: RecordInfo }): JSX.Element {
  return (
    <>
      <RecordBar record={record} />
      <Warnings notices={record.summary.notices} />
      <MatchView query={storedSource(record.summary)} decisions={record.decisions} />
    </>
  );
}
