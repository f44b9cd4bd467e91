import { Checkbox } from "@mantine/core";
import type { JSX } from "react";
import { useUrlState } from "../app/urlState";

/** A checkbox bound to the URL parameter `name`. */
export function SearchOption({ name, label }: { name: string; label: string }): JSX.Element {
  const { params, push } = useUrlState();
  return (
    <Checkbox
      size="xs"
      label={label}
      checked={params.has(name)}
      onChange={(event) => push({ [name]: event.target.checked ? "1" : null, hit: null })}
    />
  );
}
