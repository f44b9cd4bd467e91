import { Button, Loader, Tabs, Text, TextInput, VisuallyHidden } from "@mantine/core";
import { useDebouncedCallback, useDisclosure } from "@mantine/hooks";
import { keepPreviousData } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useEffect, useState, type JSX } from "react";
import { fetchFile } from "../api/client";
import { useGet, useMayEdit } from "../api/queries";
import { fullName, type Kind } from "../api/types";
import { useUrlState } from "../app/urlState";
import { ErrorAlert } from "../components/Alerts";
import { Filters } from "../components/Filters";
import { Spinner } from "../components/Loading";
import { Heading, Hint } from "../components/typography";
import { ExportMenu } from "../export/ExportMenu";
import { save } from "../export/files";
import { DepositDialog } from "./DepositDialog";
import { Grid } from "./Grid";
import { Welcome } from "./Welcome";

const KINDS = ["sherd", "relief", "design"] as const;

function SearchBox({ isBusy }: { isBusy: boolean }): JSX.Element {
  const { params, push, replace } = useUrlState();
  const text = params.get("text") ?? "";
  const [typed, setTyped] = useState<string>();
  useEffect(() => setTyped((it) => (it === text ? undefined : it)), [text]);
  // Only the start of a search adds a history entry. Further typing replaces it.
  const search = useDebouncedCallback((it: string) => {
    if (it === text) setTyped(undefined);
    else (text ? replace : push)({ text: it || null });
  }, 250);
  return (
    <TextInput
      type="search"
      aria-label="Search ids and the catalogue"
      placeholder="Search ids and the catalogue"
      leftSection={isBusy ? <Loader size={16} /> : <Search size={16} />}
      flex="0 1 20rem"
      maxLength={50}
      value={typed ?? text}
      onChange={({ target: { value } }) => {
        setTyped(value);
        search(value);
      }}
    />
  );
}

export function CollectionPage(): JSX.Element {
  const { params, push } = useUrlState();
  const mayEdit = useMayEdit();
  const [isDepositing, depositing] = useDisclosure();
  const query = { text: params.get("text") ?? "", where: params.getAll("where") };
  const keepShown = { placeholderData: keepPreviousData };
  const listing = useGet(["browse", query], "/api/browse", { query }, keepShown);
  const { data, error, refetch, isPlaceholderData } = listing;
  const isNarrowed = query.text !== "" || query.where.length > 0;
  const isExact = (kind: Kind): boolean =>
    data?.fields[fullName({ kind, id: data[`${kind}s`][0] ?? "" })]?.is_exact === true;
  const filled = KINDS.find(isExact) ?? KINDS.find((it) => data?.[`${it}s`].length);
  if (data && !filled && !isNarrowed && !isPlaceholderData) return <Welcome />;
  const kind = KINDS.find((it) => it === params.get("kind")) ?? filled ?? "sherd";
  const ids = data?.[`${kind}s`];
  const actions = {
    [`Table of the ${kind}s that are listed (CSV)`]: async () =>
      save(await fetchFile("/api/browse.csv", { query: { ...query, kind } }), `${kind}s.csv`),
    ...(mayEdit && { "Bag for a repository or a partner…": depositing.open }),
  };
  return (
    <Tabs className="collection" value={kind} onChange={(it) => push({ kind: it })}>
      <VisuallyHidden>
        <Heading>Collection</Heading>
      </VisuallyHidden>
      <div className="titlebar">
        <Tabs.List flex={1}>
          {KINDS.map((it) => (
            <Tabs.Tab key={it} value={it} fz="md" tt="capitalize">
              {it}s <Hint span>{data?.[`${it}s`].length.toLocaleString()}</Hint>
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <SearchBox isBusy={isPlaceholderData} />
        <Filters size="sm" />
        <ExportMenu size="sm" actions={actions} />
        {isDepositing && <DepositDialog where={query.where} onClose={depositing.close} />}
      </div>
      <Tabs.Panel value={kind} className="collection">
        <ErrorAlert error={error} onRetry={() => void refetch()} />
        {!error && !ids && <Spinner />}
        {ids?.length === 0 && (
          <div className="welcome">
            <Text role="status">
              {isNarrowed ? `No ${kind} fits this search.` : `There are no ${kind}s yet.`}
            </Text>
            {isNarrowed && (
              <Button variant="default" onClick={() => push({ text: null, where: null })}>
                Show everything
              </Button>
            )}
          </div>
        )}
        {!error && data && ids && ids.length > 0 && (
          <Grid kind={kind} ids={ids} fields={data.fields} />
        )}
      </Tabs.Panel>
    </Tabs>
  );
}
