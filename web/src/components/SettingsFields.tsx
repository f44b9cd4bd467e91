import { NativeSelect, TextInput } from "@mantine/core";
import { useState, type JSX } from "react";
import type { Settings } from "../api/types";

interface Props {
  /** The fields to show, in order. */
  names: ("kind" | "units" | "mm_per_px" | "polarity")[];
  settings: Settings;
  onChange: (settings: Settings) => void;
  /** The label of the empty choice. By default it describes what happens to a new file. */
  emptyLabel?: string;
}

const CHOICES = {
  kind: {
    label: "Treat as",
    emptyLabel: "Judge by size and shape",
    values: { sherd: "Sherd", relief: "Relief" },
  },
  units: {
    label: "Units of 3D files",
    emptyLabel: "Not stated (mm for sherds)",
    values: { mm: "Millimetres", cm: "Centimetres", m: "Metres", in: "Inches" },
  },
  polarity: {
    label: "Raised on the sherd",
    emptyLabel: "The drawing's lines",
    values: { light: "Light tone", dark: "Dark tone" },
  },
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
  return names.map((name) =>
    name === "mm_per_px" ? (
      <LengthInput
        key={name}
        label="Pixel size of images, in mm"
        placeholder="Such as 0.1"
        initial={settings.mm_per_px}
        onChange={(mm_per_px) => onChange({ ...settings, mm_per_px })}
      />
    ) : (
      <NativeSelect
        key={name}
        label={CHOICES[name].label}
        data={[
          { value: "", label: emptyLabel ?? CHOICES[name].emptyLabel },
          ...Object.entries(CHOICES[name].values).map(([value, label]) => ({ value, label })),
        ]}
        value={settings[name] ?? ""}
        onChange={(event) => onChange({ ...settings, [name]: event.target.value || undefined })}
      />
    ),
  );
}
