import { Button, Group, Modal, Stack, Table } from "@mantine/core";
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
import { ToolbarButton } from "./ToolbarButton";
import { Heading, Hint } from "./typography";

const KINDS = { sherd: "Sherd", relief: "Relief", design: "Design" };

function listFacts({
  summary,
  current,
  reconstruction,
}: RecordInfo): [string, string | undefined | null][] {
  const { extent, contents, units, mm_per_px, mm_per_unit, scale_basis, polarity } = summary;
  const count = (it: number): string => it.toLocaleString();
  const basis = scale_basis === "file" ? "from the file" : scale_basis;
  return [
    ["Size", extent && `${extent.width_mm.toFixed(0)} × ${extent.height_mm.toFixed(0)} mm`],
    [
      "Units",
      mm_per_unit ? `${mm_per_unit.toPrecision(4)} mm (${basis})` : units && `${units} (${basis})`,
    ],
    ["Decorated side", summary.side],
    ["Pixel size", mm_per_px ? `${mm_per_px.toPrecision(3)} mm (${basis})` : null],
    ["Raised tone", polarity],
    ["Scan", contents && `${count(contents.points)} points, ${count(contents.faces)} faces`],
    ["Reconstructed from", reconstruction?.sherds.map((it) => it.object).join(", ")],
    ["Retouched", reconstruction?.is_retouched ? "yes" : null],
    ["File", current.original.file.name],
    ["Added", new Date(current.added_at).toLocaleString()],
  ];
}

function Details({ record }: { record: RecordInfo }): JSX.Element {
  const download = useMutation({
    mutationFn: async () => {
      const file = await fetchFile("/api/originals/{name}", { name: fullName(record.summary) });
      save(file, record.current.original.file.name);
    },
  });
  const rows = [...Object.entries(record.summary.catalog), ...listFacts(record)];
  return (
    <Stack align="start">
      <Table variant="vertical" className="wrapping">
        <Table.Tbody>
          {rows
            .filter(([, value]) => value)
            .map(([name, value]) => (
              <Table.Tr key={name}>
                <Table.Th w={150}>{name}</Table.Th>
                <Table.Td>{value}</Table.Td>
              </Table.Tr>
            ))}
        </Table.Tbody>
      </Table>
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
