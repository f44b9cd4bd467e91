import { Button, Group, Modal, Stack, Table, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Download, Info, Wrench } from "lucide-react";
import type { JSX, ReactNode } from "react";
import { fetchFile } from "../api/client";
import { useMayEdit } from "../api/queries";
import { fullName, type Shown } from "../api/types";
import { save } from "../export/files";
import { Correct } from "./Correct";
import { Heading } from "./Heading";
import { Problem, Warnings } from "./Problem";

const KINDS = { sherd: "Sherd", relief: "Relief", design: "Design" };
const BASES = { stated: "stated", file: "from the file", assumed: "assumed", unknown: "unknown" };

function factsOf({ summary, current }: Shown): [string, string | undefined | null][] {
  const { extent, contents, units, mm_per_px, scale_basis, polarity } = summary;
  const count = (it: number): string => it.toLocaleString();
  return [
    ["Size", extent && `${extent.width_mm.toFixed(0)} × ${extent.height_mm.toFixed(0)} mm`],
    ["Units", units && `${units} (${BASES[scale_basis]})`],
    ["Pixel size", mm_per_px ? `${mm_per_px.toPrecision(3)} mm (${BASES[scale_basis]})` : null],
    ["Raised tone", polarity],
    ["Scan", contents && `${count(contents.points)} points, ${count(contents.faces)} faces`],
    ["File", current.original.file.name],
    ["Added", new Date(current.added_at).toLocaleString()],
  ];
}

function Details({ shown }: { shown: Shown }): JSX.Element {
  const download = useMutation({
    mutationFn: async () => {
      const file = await fetchFile("/api/originals/{name}", { name: fullName(shown.summary) });
      save(file, shown.current.original.file.name);
    },
  });
  const rows = [...Object.entries(shown.summary.catalog), ...factsOf(shown)];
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
      <Problem error={download.error} />
    </Stack>
  );
}

/** The head of an object's or design's view. Its children are further buttons. */
export function RecordBar({
  shown,
  children,
}: {
  shown: Shown;
  children?: ReactNode;
}): JSX.Element {
  const { id, kind, catalog, warnings } = shown.summary;
  const mayEdit = useMayEdit();
  const [hasDetails, details] = useDisclosure();
  const [isCorrecting, correcting] = useDisclosure();
  const fields = Object.entries(catalog).map(([name, value]) => `${name}: ${value}`);
  return (
    <>
      <div className="titlebar">
        <Heading>{id}</Heading>
        <Text size="sm" c="dimmed" truncate flex="1 1 4rem">
          {[KINDS[kind], ...fields].join("  ·  ")}
        </Text>
        <Group gap="xs">
          {children}
          {mayEdit && (
            <Button
              variant="default"
              size="xs"
              leftSection={<Wrench size={15} />}
              onClick={correcting.open}
            >
              Correct
            </Button>
          )}
          <Button
            variant="default"
            size="xs"
            leftSection={<Info size={15} />}
            onClick={details.open}
          >
            Details
          </Button>
        </Group>
      </div>
      <Modal opened={hasDetails} onClose={details.close} title={id} size="lg" className="wrapping">
        <Stack>
          <Warnings messages={warnings} />
          <Details shown={shown} />
        </Stack>
      </Modal>
      <Modal opened={isCorrecting} onClose={correcting.close} title="Correct how the file was read">
        <Correct shown={shown} onDone={correcting.close} />
      </Modal>
    </>
  );
}
