import {
  Affix,
  Button,
  Checkbox,
  FileButton,
  Group,
  Modal,
  Paper,
  SegmentedControl,
  Stack,
  Text,
} from "@mantine/core";
import { FolderOpen, Upload } from "lucide-react";
import { createContext, useState, type JSX } from "react";
import { CatalogColumns } from "../components/CatalogColumns";
import { Progress } from "../components/Progress";
import { Hint } from "../components/typography";
import { toSelectedFile, useDrop, type SelectedFile } from "./drop";
import { OptionFields } from "./OptionFields";
import { QueuedFiles, WaitingElsewhere } from "./QueuedFiles";
import { sortIntoTabs, TABS, type Tab } from "./tabs";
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
  designs: false,
};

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
  const [options, setOptions] = useState(DEFAULT_OPTIONS);
  const change = (changes: Partial<UploadOptions>): void => setOptions({ ...options, ...changes });
  const uploads = useUploads();
  const { run, unfinished } = uploads;
  const results = uploads.results.filter((it) => it.selected.tab === options.as);
  const tried = new Set(results.map((it) => it.selected));
  const remaining = unfinished.filter(
    (it) => it.tab === options.as && !(tried.has(it) && isSkipped(it, options)),
  );
  const untried = remaining.filter((it) => !tried.has(it));
  const hasFailures = uploads.results.some(
    (it) => it.outcome === "failed" || it.outcome === "held",
  );
  const isAnyUntried = uploads.files.length > uploads.results.length;

  const showTab = (as: Tab): void =>
    setOptions((it) =>
      it.as === as
        ? it
        : {
            ...it,
            as,
            settings: { mm_per_px: it.settings.mm_per_px, length_mm: it.settings.length_mm },
          },
    );
  const pick = async (selected: SelectedFile[]): Promise<void> => {
    const files = await sortIntoTabs(selected, options.as);
    uploads.add(files);
    if (files[0] && files.every((it) => it.tab !== options.as)) showTab(files[0].tab);
    setOpen(true);
  };
  const close = (): void => {
    setOpen(false);
    if (run) return;
    // Reset the options, so that the next batch does not silently inherit units or "Replace".
    setOptions(DEFAULT_OPTIONS);
    uploads.remove(uploads.files);
  };
  // Following a link is no sign of having dealt with the other files.
  const leave = hasFailures || isAnyUntried ? () => setOpen(false) : close;
  const isOver = useDrop((it) => void pick(it), !isOpen);
  const progress = run && (
    <Progress
      label="Adding"
      progress={{ stage: "done with", done: run.done, total: run.files.size }}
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
            data={Object.entries(TABS).map(([value, { label }]) => ({ value, label }))}
            value={options.as}
            onChange={(as) => showTab(as as Tab)}
          />
          <Hint>{TABS[options.as].description}</Hint>
          <Pickers onPick={(it) => void pick(it)} />
          <WaitingElsewhere uploads={uploads} tab={options.as} onShow={showTab} />
          <QueuedFiles
            files={untried.filter((it) => !run?.files.has(it))}
            onRemove={uploads.remove}
          />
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
                variant={untried.length > 0 ? "filled" : "default"}
                onClick={() => void uploads.start(remaining, options)}
              >
                {untried.length > 0 ? "Add " : "Try again with "}
                {remaining.length === 1
                  ? remaining[0]?.path
                  : `${remaining.length.toLocaleString()} files`}
              </Button>
            ))}
          {results.length > 0 && <UploadResults results={results} onLeave={leave} />}
          {options.as === "catalogue" && results.length > 0 && <CatalogColumns />}
        </Stack>
      </Modal>
      {!isOpen && uploads.files.length > 0 && (
        <Affix position={{ bottom: 16, left: 16 }}>
          <Paper component="section" aria-label="Adding" p="sm" shadow="md" w={340} withBorder>
            {progress}
            <Button variant="subtle" size="xs" fullWidth onClick={() => setOpen(true)}>
              {run
                ? "Show the files"
                : hasFailures
                  ? "Some files failed: see why"
                  : isAnyUntried
                    ? "Some files are not added yet"
                    : "Adding has ended: see how it went"}
            </Button>
          </Paper>
        </Affix>
      )}
    </>
  );
}
