import { Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { JSX } from "react";

/** A page's heading, which is also the document's title. */
export function Heading({ children }: { children: string }): JSX.Element {
  useDocumentTitle(`${children} · Ostraca`);
  return (
    <Title order={1} className="wrapping">
      {children}
    </Title>
  );
}
