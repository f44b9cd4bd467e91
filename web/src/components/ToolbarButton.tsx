import { Button, createPolymorphicComponent, type ButtonProps } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import type { JSX } from "react";

type Props = ButtonProps & { icon?: LucideIcon };

/** Passes on `ref` and `component`, so it can be the target of a menu, or a link. */
export const ToolbarButton = createPolymorphicComponent<"button", Props>(
  ({ icon: Icon, ...props }: Props): JSX.Element => (
    <Button variant="default" size="xs" leftSection={Icon && <Icon size={15} />} {...props} />
  ),
);
