import { Menu, Modal } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { JSX } from "react";
import { ErrorAlert } from "../components/Alerts";
import { ToolbarButton } from "../components/ToolbarButton";

type Action = () => void | Promise<void>;

interface Props {
  /** Keyed by label. Falsy actions are disabled. */
  actions: Record<string, Action | false | undefined>;
  size?: "xs" | "sm";
}

export function ExportMenu({ actions, size = "xs" }: Props): JSX.Element {
  const exporting = useMutation({ mutationFn: async (action: Action) => action() });
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ToolbarButton size={size} loading={exporting.isPending} icon={Download}>
            Export
          </ToolbarButton>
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
        <ErrorAlert error={exporting.error} />
      </Modal>
    </>
  );
}
