import { Menu, Modal } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState, type JSX } from "react";
import { ErrorAlert } from "../components/Alerts";
import { ToolbarButton } from "../components/ToolbarButton";
import { FigureDialog, type DrawFigure } from "./FigureDialog";

type Action = () => void | Promise<void>;

interface Props {
  /** Keyed by label. Falsy actions are disabled. */
  actions: Record<string, Action | false | undefined>;
  /** Likewise. Each asks for a format first. */
  figures?: Record<string, DrawFigure | false | undefined>;
  size?: "xs" | "sm";
}

export function ExportMenu({ actions, figures = {}, size = "xs" }: Props): JSX.Element {
  const [chosen, setChosen] = useState<{ title: string; draw: DrawFigure }>();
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
          {Object.entries(figures).map(([title, draw]) => (
            <Menu.Item
              key={title}
              disabled={!draw}
              onClick={() => draw && setChosen({ title, draw })}
            >
              {title}…
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {chosen && <FigureDialog {...chosen} onClose={() => setChosen(undefined)} />}
      <Modal opened={exporting.isError} onClose={exporting.reset} title="Export">
        <ErrorAlert error={exporting.error} />
      </Modal>
    </>
  );
}
