import { Anchor, Text, Title, type AnchorProps, type TextProps } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { JSX, PropsWithChildren } from "react";
import { Link, type LinkProps } from "react-router";

/** A page's heading, which is also the document's title. */
export function Heading({ children }: { children: string }): JSX.Element {
  useDocumentTitle(`${children} · Ostraca`);
  return (
    <Title order={1} className="wrapping">
      {children}
    </Title>
  );
}

/** A pane's title, linking to the record's own page. */
export function PaneTitle(props: { to: string; children: string }): JSX.Element {
  return (
    <Title order={2} className="clipped">
      <TextLink inherit {...props} />
    </Title>
  );
}

export function TextLink(props: AnchorProps & Omit<LinkProps, keyof AnchorProps>): JSX.Element {
  return <Anchor component={Link} underline="always" {...props} />;
}

export function Hint(props: PropsWithChildren<TextProps>): JSX.Element {
  return <Text size="sm" c="dimmed" {...props} />;
}
