import { Checkbox, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import type { JSX } from "react";
import { SettingsFields } from "../components/SettingsFields";
import type { UploadOptions } from "./upload";

const ENCODINGS = [
  { value: "", label: "Unicode (CSV UTF-8)" },
  { value: "windows-1252", label: "Western European, from Windows" },
  { value: "windows-1250", label: "Central European, from Windows" },
  { value: "macintosh", label: "Western European, from an older Mac" },
];

interface OptionFieldsProps {
  options: UploadOptions;
  change: (changes: Partial<UploadOptions>) => void;
}

export function OptionFields({ options, change }: OptionFieldsProps): JSX.Element {
  const { as, settings, prefix, replace, idColumn, encoding, ahead, designs } = options;
  const prefixField = (
    <TextInput
      label="Prefix for the ids"
      placeholder="Such as a site or season"
      value={prefix}
      onChange={(event) => change({ prefix: event.target.value })}
    />
  );
  if (as === "bag") return prefixField;
  if (as === "catalogue") {
    return (
      <>
        <TextInput
          label="Heading of the column with the ids"
          placeholder="id"
          value={idColumn}
          onChange={(event) => change({ idColumn: event.target.value })}
        />
        <NativeSelect
          label="Encoding"
          data={ENCODINGS}
          value={encoding}
          onChange={(event) => change({ encoding: event.target.value })}
        />
        <Checkbox
          label="Its ids are those of designs"
          checked={designs}
          onChange={() => change({ designs: !designs })}
        />
        <Checkbox
          label="Its scans are still to come: keep the rows even if none matches yet"
          checked={ahead}
          onChange={() => change({ ahead: !ahead })}
        />
      </>
    );
  }
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs">
        <SettingsFields
          key={as}
          names={as === "scans" ? ["units", "kind", "mm_per_px"] : ["mm_per_px", "polarity"]}
          settings={settings}
          onChange={(it) => change({ settings: it })}
        />
        {prefixField}
      </SimpleGrid>
      <details>
        <summary>More options</summary>
        <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs">
          <SettingsFields
            key={as}
            names={as === "scans" ? ["length_mm", "columns", "polarity"] : ["length_mm"]}
            settings={settings}
            onChange={(it) => change({ settings: it })}
          />
        </SimpleGrid>
      </details>
      <Checkbox
        label="Replace: where an id is taken, store the file as its new version"
        checked={replace}
        onChange={() => change({ replace: !replace })}
      />
    </>
  );
}
