import { Checkbox } from "@mantine/core";
import type { JSX } from "react";
import { useAddress } from "../app/address";

/** It is on while the address has the parameter `name`. */
export function SearchOption({ name, label }: { name: string; label: string }): JSX.Element {
  const { params, go } = useAddress();
  return (
    <Checkbox
      size="xs"
      label={label}
      checked={params.has(name)}
      onChange={(event) => go({ [name]: event.target.checked ? "1" : null, hit: null })}
    />
  );
}
