import { Button, Checkbox, Loader, Modal, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState, type JSX } from "react";
import { fetchFile } from "../api/client";
import { useGet } from "../api/queries";
import { formatNotice } from "../api/remedies";
import type { Schemas } from "../api/types";
import { ErrorAlert, Warnings } from "../components/Alerts";
import { Hint } from "../components/typography";
import { save } from "../export/files";

const MAX_LISTED = 20;

function Preview({ bag }: { bag: Schemas["ExportResult"] }): JSX.Element {
  const { objects, designs, decisions, regions, bytes, left_out, notices } = bag;
  return (
    <>
      <Text size="sm" role="status">
        It holds {objects} objects, {designs} designs, {decisions} decisions and {regions} regions,
        in {(bytes / 2 ** 20).toFixed(1)} MiB.
      </Text>
      <Warnings notices={notices.slice(0, MAX_LISTED)} />
      {left_out.length > 0 && (
        <details open>
          <summary>Originals that are left out: {left_out.length}</summary>
          {left_out.slice(0, MAX_LISTED).map(({ id, notice }) => (
            <Hint key={id} className="wrapping">
              {id}: {formatNotice(notice)}
            </Hint>
          ))}
        </details>
      )}
    </>
  );
}

/** Says what a BagIt bag of the filtered collection would hold and leave out, and downloads it. */
export function DepositDialog({
  where,
  onClose,
}: {
  where: string[];
  onClose: () => void;
}): JSX.Element {
  const [included, setIncluded] = useState({ with_withheld: false, with_locations: false });
  const query = { where, ...included };
  const preview = useGet(
    ["bag", query],
    "/api/bag",
    { query },
    { staleTime: 0, gcTime: 0, refetchOnWindowFocus: false },
  );
  const saving = useMutation({
    mutationFn: async () => save(await fetchFile("/api/bag.zip", { query }), "bag.zip"),
  });
  const option = (name: keyof typeof included, label: string): JSX.Element => (
    <Checkbox
      label={label}
      checked={included[name]}
      onChange={() => setIncluded({ ...included, [name]: !included[name] })}
    />
  );
  return (
    <Modal opened onClose={onClose} title="Export a bag" size="lg">
      <Stack>
        <Text size="sm">
          The originals and tables of{" "}
          {where.length > 0 ? `all that has ${where.join(", ")}` : "the whole archive"}, in open
          formats. Nothing that is on hold leaves. These go only if you tick them:
        </Text>
        {option("with_withheld", "Withheld columns and notes")}
        {option("with_locations", "Map positions")}
        {preview.data ? <Preview bag={preview.data} /> : !preview.error && <Loader size="sm" />}
        <ErrorAlert error={preview.error ?? saving.error} />
        <Button
          disabled={!preview.data}
          loading={saving.isPending}
          onClick={() => saving.mutate(undefined, { onSuccess: onClose })}
        >
          Save the bag
        </Button>
      </Stack>
    </Modal>
  );
}
