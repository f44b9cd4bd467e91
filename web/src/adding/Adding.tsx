import {
  Affix,
  Button,
  Checkbox,
  FileButton,
  Group,
  Modal,
  Paper,
  SegmentedControl,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { FolderOpen, Upload } from "lucide-react";
import { createContext, useState, type JSX } from "react";
import { CatalogColumns } from "../parts/CatalogColumns";
import { SettingsFields } from "../parts/SettingsFields";
import { Working } from "../parts/Working";
import { chosenOf, useDrop, type Chosen } from "./drop";
import { Fates } from "./Fates";
import { isPassedOver, type Options } from "./upload";
import { useUploads } from "./useUploads";

/** Opens and closes the dialogue. */
export const AddingContext = createContext<(isOpen: boolean) => void>(() => undefined);

const FRESH: Options = {
  as: "scans",
  settings: {},
  prefix: "",
  replace: false,
  notHeld: false,
  idColumn: "",
  ahead: false,
};

const ABOUT = {
  scans: "Meshes, point files or depth images. A tray is split into its sherds.",
  drawings: "PNG, TIFF or JPEG. To measure one's scale on the picture, use “New drawing” instead.",
  catalogue: "A CSV file with a row for each object, such as a spreadsheet saves.",
};

function OptionFields({
  options,
  onChange,
}: {
  options: Options;
  onChange: (it: Options) => void;
}): JSX.Element {
  const { as, settings, prefix, replace, idColumn, ahead } = options;
  const change = (changes: Partial<Options>): void => onChange({ ...options, ...changes });
  if (as === "catalogue") {
    return (
      <>
        <TextInput
          label="Heading of the column with the ids"
          placeholder="id"
          value={idColumn}
          onChange={(event) => change({ idColumn: event.target.value })}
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
      <Checkbox
        label="Replace: where an id is taken, store the file as its new version"
        checked={replace}
        onChange={() => change({ replace: !replace })}
      />
    </>
  );
}

function Pickers({ onPick }: { onPick: (files: Chosen[]) => void }): JSX.Element {
  const picker = (label: string, icon: JSX.Element, attributes: object): JSX.Element => (
    <FileButton
      multiple
      onChange={(files) => onPick(files.map(chosenOf))}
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

/** The dialogue for adding. It stays mounted, so that files go on being sent while it is closed. */
export function Adding({
  isOpen,
  setOpen,
}: {
  isOpen: boolean;
  setOpen: (it: boolean) => void;
}): JSX.Element {
  const [files, setFiles] = useState<Chosen[]>([]);
  const [options, setOptions] = useState(FRESH);
  const { fates, run, start, clear } = useUploads();
  const done = new Set(
    fates
      .filter((it) => !["failed", "skipped"].includes(it.outcome) && !it.awaitsPerson)
      .map((it) => it.chosen),
  );
  const left = files.filter(
    (it) => !done.has(it) && !(fates.length > 0 && isPassedOver(it, options.as)),
  );

  const tried = new Set(fates.map((it) => it.chosen));
  const isRetry = left.every((it) => tried.has(it));
  const behind = run ? files.length - run.total : 0;

  const pick = (chosen: Chosen[]): void => {
    const sorted = chosen.toSorted((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
    const isNewBatch = fates.length > 0 && isRetry && !run;
    if (isNewBatch) clear();
    setFiles(isNewBatch ? sorted : [...files, ...sorted]);
    setOpen(true);
  };
  const close = (): void => {
    setOpen(false);
    if (run) return;
    // One batch's units or "Replace" must not hold for the next unawares.
    setFiles([]);
    setOptions(FRESH);
    clear();
  };
  const isOver = useDrop(pick, !isOpen);
  const progress = run && (
    <Working
      doing="Adding"
      progress={{ stage: "done with", done: fates.length, total: run.total }}
      onCancel={run.cancel}
    />
  );
  return (
    <>
      {isOver && <div className="drop-veil">Drop to add</div>}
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
              setOptions({
                ...options,
                as: as as Options["as"],
                settings: { mm_per_px: options.settings.mm_per_px },
              })
            }
          />
          <Text size="sm" c="dimmed">
            {ABOUT[options.as]}
          </Text>
          <Pickers onPick={pick} />
          <OptionFields options={options} onChange={setOptions} />
          {fates.some((it) => it.awaitsPerson) && (
            <Checkbox
              label="Not on hold: those named like an id on hold are other objects"
              checked={options.notHeld}
              onChange={() => setOptions({ ...options, notHeld: !options.notHeld })}
            />
          )}
          {progress ??
            (left.length > 0 && (
              <Button
                variant={isRetry ? "default" : "filled"}
                onClick={() => void start(left, files, options)}
              >
                {isRetry ? "Try again with " : "Add "}
                {left.length === 1 ? left[0]?.path : `${left.length.toLocaleString()} files`}
              </Button>
            ))}
          {behind > 0 && (
            <Text size="sm">Further files, to add once these are done: {behind}.</Text>
          )}
          {fates.length > 0 && <Fates fates={fates} onLeave={close} />}
          {options.as === "catalogue" && fates.length > 0 && <CatalogColumns />}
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
