import {
  Affix,
  Button,
  Checkbox,
  FileButton,
  Group,
  Modal,
  NativeSelect,
  Paper,
  SegmentedControl,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { FolderOpen, Upload } from "lucide-react";
import { createContext, useState, type JSX } from "react";
import { CatalogColumns } from "../components/CatalogColumns";
import { Progress } from "../components/Progress";
import { SettingsFields } from "../components/SettingsFields";
import { Hint } from "../components/typography";
import { toSelectedFile, useDrop, type SelectedFile } from "./drop";
import { isSkipped, type UploadOptions } from "./upload";
import { UploadResults } from "./UploadResults";
import { useUploads } from "./useUploads";

/** Opens and closes the upload dialog. */
export const UploadDialogContext = createContext<(isOpen: boolean) => void>(() => undefined);

const DEFAULT_OPTIONS: UploadOptions = {
  as: "scans",
  settings: {},
  prefix: "",
  replace: false,
  notHeld: false,
  idColumn: "",
  encoding: "",
  ahead: false,
};

const DESCRIPTIONS = {
  scans: "Meshes, point files, depth images or rubbings. A tray is split into its sherds.",
  drawings: "PNG, TIFF, JPEG, SVG or PDF. To measure a scale on the picture, use “New drawing”.",
  catalogue: "A CSV file with a row for each object, such as a spreadsheet saves.",
};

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

function OptionFields({ options, change }: OptionFieldsProps): JSX.Element {
  const { as, settings, prefix, replace, idColumn, encoding, ahead } = options;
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
        <TextInput
          label="Prefix for the ids"
          placeholder="Such as a site or season"
          value={prefix}
          onChange={(event) => change({ prefix: event.target.value })}
        />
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

function Pickers({ onPick }: { onPick: (files: SelectedFile[]) => void }): JSX.Element {
  const picker = (label: string, icon: JSX.Element, attributes: object): JSX.Element => (
    <FileButton
      multiple
      onChange={(files) => onPick(files.map(toSelectedFile))}
      inputProps={{ "aria-label": label, value: "", ...attributes }}
    >
      {(props) => (
        <Button {...props} variant="default" leftSection={icon}>
          {label}
        </Button>
      )}
    </FileButton>
  );
  return (
    <Group className="drop-area" justify="center">
      <Text>Drop files or folders here, or</Text>
      {picker("Choose files", <Upload size={16} />, {})}
      {picker("Choose a folder", <FolderOpen size={16} />, { webkitdirectory: "" })}
    </Group>
  );
}

interface Props {
  isOpen: boolean;
  setOpen: (it: boolean) => void;
}

/** Stays mounted while closed, so that uploads continue in the background. */
export function UploadDialog({ isOpen, setOpen }: Props): JSX.Element {
  const [files, setFiles] = useState<SelectedFile[]>([]);
  const [options, setOptions] = useState(DEFAULT_OPTIONS);
  const change = (changes: Partial<UploadOptions>): void => setOptions({ ...options, ...changes });
  const { mm_per_px, length_mm } = options.settings;
  const { results, run, start, clear } = useUploads();
  const done = new Set(
    results
      .filter((it) => !["failed", "skipped"].includes(it.outcome) && !it.awaitsPerson)
      .map((it) => it.selected),
  );
  const remaining = files.filter(
    (it) => !done.has(it) && !(results.length > 0 && isSkipped(it, options)),
  );

  const tried = new Set(results.map((it) => it.selected));
  const isRetry = remaining.every((it) => tried.has(it));
  const queued = run ? files.length - run.total : 0;

  const pick = (selected: SelectedFile[]): void => {
    const sorted = selected.toSorted((a, b) =>
      a.path.localeCompare(b.path, "en", { numeric: true }),
    );
    const isNewBatch = results.length > 0 && isRetry && !run;
    if (isNewBatch) clear();
    setFiles(isNewBatch ? sorted : [...files, ...sorted]);
    setOpen(true);
  };
  const close = (): void => {
    setOpen(false);
    if (run) return;
    // Reset the options, so that the next batch does not silently inherit units or "Replace".
    setFiles([]);
    setOptions(DEFAULT_OPTIONS);
    clear();
  };
  const isOver = useDrop(pick, !isOpen);
  const progress = run && (
    <Progress
      label="Adding"
      progress={{ stage: "done with", done: results.length, total: run.total }}
      onCancel={run.cancel}
    />
  );
  return (
    <>
      {isOver && <div className="drop-overlay">Drop to add</div>}
      <Modal
        opened={isOpen}
        onClose={close}
        closeOnClickOutside={false}
        title="Add to the archive"
        size="xl"
      >
        <Stack>
          <SegmentedControl
            aria-label="What to add"
            color="clay"
            data={[
              { value: "scans", label: "Scans" },
              { value: "drawings", label: "Drawings" },
              { value: "catalogue", label: "Catalogue" },
            ]}
            value={options.as}
            onChange={(as) =>
              change({ as: as as UploadOptions["as"], settings: { mm_per_px, length_mm } })
            }
          />
          <Hint>{DESCRIPTIONS[options.as]}</Hint>
          <Pickers onPick={pick} />
          <OptionFields options={options} change={change} />
          {results.some((it) => it.awaitsPerson) && (
            <Checkbox
              label="Not on hold: those named like an id on hold are other objects"
              checked={options.notHeld}
              onChange={() => change({ notHeld: !options.notHeld })}
            />
          )}
          {progress ??
            (remaining.length > 0 && (
              <Button
                variant={isRetry ? "default" : "filled"}
                onClick={() => void start(remaining, files, options)}
              >
                {isRetry ? "Try again with " : "Add "}
                {remaining.length === 1
                  ? remaining[0]?.path
                  : `${remaining.length.toLocaleString()} files`}
              </Button>
            ))}
          {queued > 0 && (
            <Text size="sm">Further files, to add once these are done: {queued}.</Text>
          )}
          {results.length > 0 && <UploadResults results={results} onLeave={close} />}
          {options.as === "catalogue" && results.length > 0 && <CatalogColumns />}
        </Stack>
      </Modal>
      {!isOpen && files.length > 0 && (
        <Affix position={{ bottom: 16, left: 16 }}>
          <Paper component="section" aria-label="Adding" p="sm" shadow="md" w={340} withBorder>
            {progress}
            <Button variant="subtle" size="xs" fullWidth onClick={() => setOpen(true)}>
              {run
                ? "Show the files"
                : isRetry
                  ? "Adding has ended: see how it went"
                  : "Some files are not added yet"}
            </Button>
          </Paper>
        </Affix>
      )}
    </>
  );
}
