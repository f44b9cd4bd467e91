import { Button, Group, Modal, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Download, Info, Wrench } from "lucide-react";
import type { JSX, ReactNode } from "react";
import { fetchFile } from "../api/client";
import { useMayEdit } from "../api/queries";
import { fullName, type RecordInfo } from "../api/types";
import { CompareWith } from "../compare/CompareWith";
import { save } from "../export/files";
import { ErrorAlert, Warnings } from "./Alerts";
import { CorrectionForm } from "./CorrectionForm";
import { ManageMenu } from "./ManageMenu";
import { FactTable, listOrigin, listReading } from "./RecordFacts";
import { ToolbarButton } from "./ToolbarButton";
import { Heading, Hint } from "./typography";

const KINDS = { sherd: "Sherd", relief: "Relief", design: "Design" };

function Details({ record }: { record: RecordInfo }): JSX.Element {
  const download = useMutation({
    mutationFn: async () => {
      const file = await fetchFile("/api/originals/{name}", { name: fullName(record.summary) });
      save(file, record.current.original.file.name);
    },
  });
  const facts = [...Object.entries(record.catalog), ...listReading(record), ...listOrigin(record)];
  return (
    <Stack align="start">
      <FactTable label="Details" facts={facts} />
      <Button
        variant="default"
        leftSection={<Download size={16} />}
        loading={download.isPending}
        onClick={() => download.mutate()}
      >
        Download the original
      </Button>
      <ErrorAlert error={download.error} />
    </Stack>
  );
}

interface Props {
  record: RecordInfo;
  children?: ReactNode;
}

/** The title bar of an object's or design's page. Children are extra buttons. */
export function RecordBar({ record, children }: Props): JSX.Element {
  const { id, kind, catalog, notices, is_rubbing, is_reconstructed } = record.summary;
  const origin =
    (is_rubbing ? ", from a rubbing" : "") + (is_reconstructed ? ", reconstructed" : "");
  const mayEdit = useMayEdit();
  const [hasDetails, details] = useDisclosure();
  const [isCorrecting, correcting] = useDisclosure();
  const fields = Object.entries(catalog).map(([name, value]) => `${name}: ${value}`);
  return (
    <>
      <div className="titlebar">
        <Heading>{id}</Heading>
        <Hint truncate flex="1 1 4rem">
          {[KINDS[kind] + origin, ...fields].join("  ·  ")}
        </Hint>
        <Group gap="xs">
          {children}
          {kind !== "design" && <CompareWith id={id} />}
          {mayEdit && (
            <ToolbarButton icon={Wrench} onClick={correcting.open}>
              Correct
            </ToolbarButton>
          )}
          {mayEdit && <ManageMenu record={record} />}
          <ToolbarButton icon={Info} onClick={details.open}>
            Details
          </ToolbarButton>
        </Group>
      </div>
      <Modal opened={hasDetails} onClose={details.close} title={id} size="lg" className="wrapping">
        <Stack>
          <Warnings notices={notices} />
          <Details record={record} />
        </Stack>
      </Modal>
      <Modal opened={isCorrecting} onClose={correcting.close} title="Correct how the file was read">
        <CorrectionForm record={record} onDone={correcting.close} />
      </Modal>
    </>
  );
}
