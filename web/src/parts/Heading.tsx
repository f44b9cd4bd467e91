import { Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { JSX } from "react";

/** A view's name, on the page and in the browser's history. */
export function Heading({ children }: { children: string }): JSX.Element {
  useDocumentTitle(`${children} · Ostraca`);
  return (
    <Title order={1} className="wrapping">
      {children}
    </Title>
  );
}
