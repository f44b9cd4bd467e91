import { Button, Modal, NativeSelect, NumberInput, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState, type JSX } from "react";
import type { Schemas } from "../api/types";
import { ErrorAlert } from "../components/Alerts";
import { Hint } from "../components/typography";
import { savePicture } from "./files";

type Page = Schemas["PageOptions"];

/** Repeats the page's request with a figure, which the daemon draws as it does for the commands. */
export type DrawFigure = (page: Page) => Promise<{ pictures: Schemas["NamedBytes"][] }>;

const FORMATS = [
  { value: "pdf", label: "PDF" },
  { value: "svg", label: "SVG" },
  { value: "png", label: "PNG" },
];

const SCALES = [
  { value: "", label: "As fills the width" },
  { value: "1", label: "True size" },
  { value: "0.5", label: "1 : 2" },
  { value: "0.25", label: "1 : 4" },
];

interface Props {
  title: string;
  draw: DrawFigure;
  onClose: () => void;
}

export function FigureDialog({ title, draw, onClose }: Props): JSX.Element {
  const [page, setPage] = useState<Page>({ format: "pdf", width_mm: 180, dpi: 600 });
  const saving = useMutation({
    mutationFn: async () => savePicture((await draw(page)).pictures.at(-1)),
  });
  const number = (
    name: "width_mm" | "dpi",
    label: string,
    min: number,
    max: number,
  ): JSX.Element => (
    <NumberInput
      label={label}
      min={min}
      max={max}
      allowDecimal={false}
      hideControls
      value={page[name] ?? ""}
      onChange={(it) => setPage({ ...page, [name]: Number(it) || undefined })}
    />
  );
  return (
    <Modal opened onClose={onClose} title={title}>
      <Stack>
        <NativeSelect
          label="Format"
          data={FORMATS}
          value={page.format}
          onChange={(it) => setPage({ ...page, format: it.target.value as Page["format"] })}
        />
        {number("width_mm", "Width, in mm", 60, 2000)}
        <NativeSelect
          label="Scale"
          data={SCALES}
          value={String(page.scale ?? "")}
          onChange={(it) => setPage({ ...page, scale: Number(it.target.value) || undefined })}
        />
        {page.format === "png" && number("dpi", "Resolution, in dpi", 50, 2400)}
        <Hint>Each panel has a scale bar, and the file records how it was made.</Hint>
        <ErrorAlert error={saving.error} />
        <Button
          loading={saving.isPending}
          onClick={() => saving.mutate(undefined, { onSuccess: onClose })}
        >
          Save the figure
        </Button>
      </Stack>
    </Modal>
  );
}
