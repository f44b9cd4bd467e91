import { NativeSelect, NumberInput, TextInput } from "@mantine/core";
import { useState, type JSX } from "react";
import type { Settings } from "../api/types";

export type FieldName = keyof typeof CHOICES | keyof typeof LENGTHS | "columns" | "page";

interface Props {
  /** The fields to show, in order. */
  names: FieldName[];
  settings: Settings;
  onChange: (settings: Settings) => void;
  /** The label of the empty choice. By default it describes what happens to a new file. */
  emptyLabel?: string;
}

const CHOICES = {
  kind: {
    label: "Treat as",
    emptyLabel: "Judge by size and shape",
    values: { sherd: "Sherd", relief: "Relief", rubbing: "Rubbing of a sherd" },
  },
  units: {
    label: "Units of 3D files",
    emptyLabel: "Not stated (mm for sherds)",
    values: { mm: "Millimetres", cm: "Centimetres", m: "Metres", in: "Inches", um: "Micrometres" },
  },
  polarity: {
    label: "Raised on the sherd",
    emptyLabel: "Judge by the picture",
    values: { light: "Light tone", dark: "Dark tone" },
  },
};

const LENGTHS = {
  mm_per_px: { label: "Pixel size of images, in mm", placeholder: "Such as 0.1" },
  length_mm: { label: "Greatest length, in mm", placeholder: "In place of any other scale" },
};

interface LengthProps {
  label: string;
  placeholder?: string;
  initial?: number | null;
  onChange: (length: number | undefined) => void;
}

function parseLength(typed: string): number | undefined {
  const length = Number(typed.replace(",", ".").replace(/mm\s*$/i, ""));
  return length > 0 && Number.isFinite(length) ? length : undefined;
}

/** Accepts a decimal point or comma. A number input would drop a pasted comma. */
export function LengthInput({ initial, onChange, ...labels }: LengthProps): JSX.Element {
  const [typed, setTyped] = useState(initial ? String(initial) : "");
  return (
    <TextInput
      {...labels}
      inputMode="decimal"
      value={typed}
      error={
        !/^[\s0.,]*$/.test(typed) &&
        !parseLength(typed) &&
        "Give a number of millimetres, such as 0.1"
      }
      onChange={({ target: { value } }) => {
        setTyped(value);
        onChange(parseLength(value));
      }}
    />
  );
}

/** The options for reading a file. */
export function SettingsFields({ names, settings, onChange, emptyLabel }: Props): JSX.Element[] {
  return names.map((name) => {
    const change = (value: string | number | undefined): void =>
      onChange({ ...settings, [name]: value === "" ? undefined : value });
    if (name === "mm_per_px" || name === "length_mm")
      return (
        <LengthInput key={name} {...LENGTHS[name]} initial={settings[name]} onChange={change} />
      );
    if (name === "columns") {
      return (
        <TextInput
          key={name}
          label="Columns of x, y and z in point files"
          placeholder="Such as 3,4,5"
          value={settings.columns ?? ""}
          onChange={(event) => change(event.target.value)}
        />
      );
    }
    if (name === "page") {
      return (
        <NumberInput
          key={name}
          label="Page of a TIFF or PDF file"
          min={1}
          allowDecimal={false}
          hideControls
          value={settings.page ?? ""}
          onChange={change}
        />
      );
    }
    return (
      <NativeSelect
        key={name}
        label={CHOICES[name].label}
        data={[
          { value: "", label: emptyLabel ?? CHOICES[name].emptyLabel },
          ...Object.entries(CHOICES[name].values).map(([value, label]) => ({ value, label })),
        ]}
        value={settings[name] ?? ""}
        onChange={(event) => change(event.target.value)}
      />
    );
  });
}
