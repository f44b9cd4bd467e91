import { NativeSelect, NumberInput } from "@mantine/core";
import { useState, type JSX } from "react";
import type { Settings } from "../api/types";

interface Props {
  /** Those that are asked for, in order. */
  names: ("kind" | "units" | "mm_per_px" | "polarity")[];
  settings: Settings;
  onChange: (settings: Settings) => void;
  /** What it means to leave one unsaid. */
  unsaid: string;
}

const CHOICES = {
  kind: { label: "Treat as", values: { sherd: "Sherd", relief: "Relief" } },
  units: {
    label: "Units of 3D files",
    values: { mm: "Millimetres", cm: "Centimetres", m: "Metres", in: "Inches" },
  },
  polarity: { label: "Raised on the sherd", values: { light: "Light tone", dark: "Dark tone" } },
};

interface LengthProps {
  label: string;
  description?: string;
  placeholder?: string;
  initial?: number | null;
  onChange: (length: number | undefined) => void;
}

/** It takes a decimal point or comma. */
export function LengthInput({ initial, onChange, ...labels }: LengthProps): JSX.Element {
  const [typed, setTyped] = useState<string | number>(initial ?? "");
  return (
    <NumberInput
      {...labels}
      hideControls
      allowNegative={false}
      allowedDecimalSeparators={[".", ","]}
      value={typed}
      onChange={(value) => {
        setTyped(value);
        onChange(Number(value) || undefined);
      }}
    />
  );
}

/** What people may say about a file. */
export function SettingsFields({ names, settings, onChange, unsaid }: Props): JSX.Element[] {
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
          { value: "", label: unsaid },
          ...Object.entries(CHOICES[name].values).map(([value, label]) => ({ value, label })),
        ]}
        value={settings[name] ?? ""}
        onChange={(event) => onChange({ ...settings, [name]: event.target.value || undefined })}
      />
    ),
  );
}
