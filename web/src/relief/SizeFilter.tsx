import { Button, Group, NativeSelect, Popover, Stack, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Ruler } from "lucide-react";
import type { JSX, SyntheticEvent } from "react";
import { useUrlState } from "../app/urlState";
import { Hint } from "../components/typography";

const KINDS = [
  { value: "", label: "Reliefs and sherds" },
  { value: "relief", label: "Reliefs" },
  { value: "sherd", label: "Sherds" },
];
const NAMES = ["only", "min", "max"];

/** Limits the hits to a kind of object, and to a range of true sizes. */
export function SizeFilter(): JSX.Element {
  const { params, push } = useUrlState();
  const [isOpen, { toggle, close }] = useDisclosure();
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const values = NAMES.map((it) => [it, (form.get(it) as string) || null] as const);
    push({ ...Object.fromEntries(values), hit: null });
    close();
  };
  const limit = (name: string, label: string): JSX.Element => (
    <TextInput
      type="number"
      min={0}
      step="any"
      name={name}
      label={label}
      defaultValue={params.get(name) ?? ""}
    />
  );
  return (
    <Popover opened={isOpen} onDismiss={close} shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          size="xs"
          variant={NAMES.some((it) => params.has(it)) ? "light" : "default"}
          leftSection={<Ruler size={14} />}
          onClick={toggle}
        >
          Kind and size
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack component="form" gap="xs" maw={300} onSubmit={submit}>
          <NativeSelect
            name="only"
            label="Search"
            data={KINDS}
            defaultValue={params.get("only") ?? ""}
          />
          <Group grow>
            {limit("min", "Least radius, mm")}
            {limit("max", "Greatest radius, mm")}
          </Group>
          <Hint size="xs">A size leaves out the reliefs whose units nobody has stated.</Hint>
          <Button type="submit">Apply</Button>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
