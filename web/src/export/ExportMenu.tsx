import { Button, Menu, Modal } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { JSX } from "react";
import { Problem } from "../parts/Problem";

type Action = () => void | Promise<void>;

interface Props {
  /** By their labels. Those that are not to be had just now are greyed out. */
  actions: Record<string, Action | false | undefined>;
  size?: "xs" | "sm";
}

export function ExportMenu({ actions, size = "xs" }: Props): JSX.Element {
  const exporting = useMutation({ mutationFn: async (action: Action) => action() });
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <Button
            variant="default"
            size={size}
            loading={exporting.isPending}
            leftSection={<Download size={15} />}
          >
            Export
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {Object.entries(actions).map(([label, action]) => (
            <Menu.Item
              key={label}
              disabled={!action}
              onClick={() => action && exporting.mutate(action)}
            >
              {label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      <Modal opened={exporting.isError} onClose={exporting.reset} title="Export">
        <Problem error={exporting.error} />
      </Modal>
    </>
  );
}
