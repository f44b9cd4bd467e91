import { Anchor, Title } from "@mantine/core";
import type { JSX } from "react";
import { Link } from "react-router";

/** A pane's title, linking to the record's own page. */
export function PaneTitle({ to, children }: { to: string; children: string }): JSX.Element {
  return (
    <Title order={2} className="clipped">
      <Anchor component={Link} to={to} inherit underline="always">
        {children}
      </Anchor>
    </Title>
  );
}
