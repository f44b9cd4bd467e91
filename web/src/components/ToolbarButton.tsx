import { Button, type ButtonProps, type ElementProps } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { JSX } from "react";

type Props = ButtonProps & ElementProps<"button", keyof ButtonProps> & { icon?: LucideIcon };

/** Passes on `ref` with the other props, so it can be the target of a menu. */
export function ToolbarButton({ icon: Icon, ...props }: Props): JSX.Element {
  return <Button variant="default" size="xs" leftSection={Icon && <Icon size={15} />} {...props} />;
}
