import { CloseButton, Group, Text, Title } from "@mantine/core";
import type { JSX } from "react";
import { useGet } from "../api/queries";
import type { Query, Schemas } from "../api/types";
import { useUrlState } from "../app/urlState";
import { Warnings } from "../components/Alerts";
import { Loading } from "../components/Loading";
import { Hint } from "../components/typography";
import { describeLink, Network } from "./Network";
import { DesignLink, SherdLinks } from "./SherdLinks";

type Link = Schemas["PlaceLink"];

/** More would be a tangle. The exports have them all. */
const MAX_LINKS = 200;

function linkKey({ first, second }: Link): string {
  return JSON.stringify([first, second]);
}

function Shared({ link, onClose }: { link: Link; onClose: () => void }): JSX.Element {
  return (
    <>
      <Group className="pane-header" justify="space-between" wrap="nowrap">
        <Title order={2} className="wrapping">
          {link.first} and {link.second}
        </Title>
        <CloseButton aria-label="Back to all links" onClick={onClose} />
      </Group>
      <div className="scrolling">
        {link.shared.map((it, index) => (
          <section key={index}>
            <Title order={3} mt="xs" className="wrapping">
              {it.status === "confirmed" ? "Confirmed" : "Only proposed"}: one {it.relation}.{" "}
              <DesignLink {...it} />
            </Title>
            <SherdLinks label={link.first} ids={it.first_sherds} design={it.design} />
            <SherdLinks label={link.second} ids={it.second_sherds} design={it.design} />
          </section>
        ))}
      </div>
    </>
  );
}

function Links({ result: { links, total } }: { result: Schemas["LinksResult"] }): JSX.Element {
  const { params, replace } = useUrlState();
  const selected = links.find((it) => linkKey(it) === params.get("hit"));
  const select = (link: Link): void => replace({ hit: linkKey(link) });
  if (total === 0) return <Text className="welcome">No two places share a design yet.</Text>;
  return (
    <div className="workspace single">
      <div className="pane">
        {total > links.length && (
          <Text size="sm">
            These are the strongest {links.length} of {total.toLocaleString()} links. Filter them,
            or export them all.
          </Text>
        )}
        <Network links={links} selected={selected} onSelect={select} />
      </div>
      <aside className="results" aria-label="Sherds">
        {selected ? (
          <Shared key={linkKey(selected)} link={selected} onClose={() => replace({ hit: null })} />
        ) : (
          <ol className="scrolling hits links" aria-label="Links">
            {links.map((it) => (
              <li key={linkKey(it)}>
                <button className="hit" onClick={() => select(it)}>
                  <span className="hit-text">
                    <Text span size="sm" fw={600} className="wrapping">
                      {it.first} and {it.second}
                    </Text>
                    <Hint span size="xs">
                      {describeLink(it)}
                    </Hint>
                  </span>
                </button>
              </li>
            ))}
          </ol>
        )}
      </aside>
    </div>
  );
}

export function PlaceLinks({ query }: { query: Query<"get", "/api/links"> }): JSX.Element {
  const found = useGet(["sites", "links", query], "/api/links", {
    query: { ...query, limit: MAX_LINKS },
  });
  return (
    <Loading query={found}>
      {(result) => (
        <>
          <Warnings notices={result.notices} />
          <Links result={result} />
        </>
      )}
    </Loading>
  );
}
