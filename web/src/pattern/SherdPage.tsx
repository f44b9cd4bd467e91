import { Button, Group, Modal, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Box, FlipHorizontal2, LayoutGrid } from "lucide-react";
import type { JSX } from "react";
import { Link } from "react-router";
import { toDataUrl } from "../api/base64";
import { fetchFile } from "../api/client";
import { useMayEdit } from "../api/queries";
import { fullName, type Shown } from "../api/types";
import { addressOf } from "../app/address";
import { stored } from "../flat/flat";
import { Awaited } from "../parts/Awaited";
import { useCorrection } from "../parts/Correct";
import { Problem, Warnings } from "../parts/Problem";
import { RecordBar } from "../parts/RecordBar";
import { Bench } from "./Bench";

function Tray({ shown: { summary, tray } }: { shown: Shown }): JSX.Element {
  const name = fullName(summary);
  const picture = useQuery({
    queryKey: ["tray", name],
    queryFn: async ({ signal }) =>
      toDataUrl(await fetchFile("/api/pictures/{name}", { name, query: { of: "tray" }, signal })),
  });
  return (
    <Stack>
      <Awaited query={picture}>
        {(url) => (
          <img className="tray" src={url} alt="The sherds where they lay, each with its id" />
        )}
      </Awaited>
      <Group gap="xs">
        {tray.map((id) => (
          <Button
            key={id}
            component={Link}
            to={addressOf({ kind: "sherd", id })}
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

export function SherdPage({ shown }: { shown: Shown }): JSX.Element {
  const { summary } = shown;
  const [hasTray, tray] = useDisclosure();
  const correction = useCorrection(summary);
  // A depth image has one side only.
  const mayTurn = useMayEdit() && summary.mm_per_px === null;
  const look = { variant: "default", size: "xs" };
  return (
    <>
      <RecordBar shown={shown}>
        {shown.tray.length > 0 && (
          <Button {...look} leftSection={<LayoutGrid size={15} />} onClick={tray.open}>
            Its tray
          </Button>
        )}
        <Button
          {...look}
          component={Link}
          to={addressOf(summary, { as: "relief" })}
          leftSection={<Box size={15} />}
        >
          In 3D
        </Button>
        {mayTurn && (
          <Button
            {...look}
            leftSection={<FlipHorizontal2 size={15} />}
            loading={correction.isPending}
            title="Use its other face, for everyone. Press again to go back."
            onClick={() => correction.correct({ flip: true })}
          >
            Turn over
          </Button>
        )}
      </RecordBar>
      <Problem error={correction.error} />
      <Warnings messages={summary.warnings} />
      <Bench query={stored(summary)} decisions={shown.decisions} />
      <Modal opened={hasTray} onClose={tray.close} title="Which sherd is which" size="xl">
        <Tray shown={shown} />
      </Modal>
    </>
  );
}
