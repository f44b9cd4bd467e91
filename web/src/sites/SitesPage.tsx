import { NativeSelect, SegmentedControl, Text } from "@mantine/core";
import type { JSX } from "react";
import { fetchFile } from "../api/client";
import { useGet } from "../api/queries";
import { useUrlState } from "../app/urlState";
import { Filters, siteColumn } from "../components/Filters";
import { Loading } from "../components/Loading";
import { SearchOption } from "../components/SearchOption";
import { Heading, Hint } from "../components/typography";
import { ExportMenu } from "../export/ExportMenu";
import { save } from "../export/files";
import { DesignTable } from "./DesignTable";
import { PlaceLinks } from "./PlaceLinks";

const VIEWS = [
  { value: "", label: "Table" },
  { value: "1", label: "Network" },
];

const EXPORTS = {
  "Table of designs (CSV)": "/api/table.csv",
  "Its sherds, with the catalogue (CSV)": "/api/table-sherds.csv",
  "Links (CSV)": "/api/links.csv",
  "Links (GraphML)": "/api/links.graphml",
} as const;

function Sites({ columns }: { columns: string[] }): JSX.Element {
  const { params, push } = useUrlState();
  const by = params.get("by") ?? siteColumn(columns);
  if (by === undefined) {
    return (
      <div className="welcome">
        <Heading>Sites</Heading>
        <Text>
          Designs are counted by a column of the catalogue, such as the site. There is none to count
          by yet; an editor can add a catalogue, or open a column of it.
        </Text>
      </div>
    );
  }
  const query = { by, where: params.getAll("where"), confirmed: params.has("confirmed") };
  const actions = Object.entries(EXPORTS).map(
    ([label, path]) =>
      [
        label,
        async () => save(await fetchFile(path, { query }), path.replace("/api/", "")),
      ] as const,
  );
  const isNetwork = params.has("network");
  return (
    <>
      <div className="titlebar">
        <Heading>Sites</Heading>
        <Hint flex={1}>
          {isNetwork
            ? "Which places share designs and paddles"
            : "Each design's sherds, by where they were found"}
        </Hint>
        <SegmentedControl
          aria-label="View"
          size="xs"
          data={VIEWS}
          value={isNetwork ? "1" : ""}
          onChange={(it) => push({ network: it || null, hit: null, page: null })}
        />
        <NativeSelect
          aria-label="Count by"
          size="xs"
          data={columns}
          value={by}
          onChange={(it) => push({ by: it.target.value, hit: null, page: null })}
        />
        <SearchOption name="confirmed" label="Confirmed only" />
        <Filters />
        <ExportMenu actions={Object.fromEntries(actions)} />
      </div>
      {isNetwork ? <PlaceLinks query={query} /> : <DesignTable query={query} />}
    </>
  );
}

export function SitesPage(): JSX.Element {
  const catalogue = useGet(["columns"], "/api/catalog", { query: { limit: 1 } });
  return <Loading query={catalogue}>{({ columns }) => <Sites columns={columns} />}</Loading>;
}
