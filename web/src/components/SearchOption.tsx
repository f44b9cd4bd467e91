import { Button, Checkbox } from "@mantine/core";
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

/** Asks for twice as many hits. */
export function ShowMore({ shown }: { shown: number }): JSX.Element {
  const { replace } = useUrlState();
  return (
    <Button variant="subtle" fullWidth onClick={() => replace({ top: String(2 * shown) })}>
      Show more
    </Button>
  );
}
