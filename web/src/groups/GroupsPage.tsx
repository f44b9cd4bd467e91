import { Checkbox, Pagination, Text, Title } from "@mantine/core";
import { Boxes } from "lucide-react";
import type { JSX } from "react";
import { useGet } from "../api/queries";
import type { SherdGroup } from "../api/types";
import { groupUrl, recordUrl, useUrlState } from "../app/urlState";
import { Warnings } from "../components/Alerts";
import { Loading } from "../components/Loading";
import { Thumbnail } from "../components/Thumbnail";
import { Heading, Hint, TextLink } from "../components/typography";

const PAGE_SIZE = 20;
const MAX_THUMBNAILS = 8;

function GroupRow({ group: { id, design, sherds } }: { group: SherdGroup }): JSX.Element {
  return (
    <li>
      <div className="wrapping">
        <TextLink to={groupUrl(id)} fw={600}>
          Group {id}
        </TextLink>
        <Hint>
          {sherds.length.toLocaleString()} sherds,{" "}
          {design === null ? (
            "undrawn"
          ) : (
            <TextLink inherit to={recordUrl({ kind: "design", id: design })}>
              design {design}
            </TextLink>
          )}
        </Hint>
      </div>
      {sherds.slice(0, MAX_THUMBNAILS).map((it) => (
        <Thumbnail key={it} kind="sherd" id={it} />
      ))}
    </li>
  );
}

export function GroupsPage(): JSX.Element {
  const { params, push } = useUrlState();
  const undrawn = params.has("undrawn");
  const page = Math.max(1, Math.trunc(Number(params.get("page"))) || 1);
  const query = { undrawn, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
  const found = useGet(["groups", query], "/api/groups", { query });
  return (
    <>
      <div className="titlebar">
        <Heading>Groups</Heading>
        <Hint flex={1}>Sherds that share a design, the largest group first</Hint>
        <Checkbox
          label="Undrawn only"
          checked={undrawn}
          onChange={() => push({ undrawn: undrawn ? null : "1", page: null })}
        />
      </div>
      <Loading query={found}>
        {({ groups, total, notices }) => (
          <>
            <Warnings notices={notices} />
            {total === 0 ? (
              <div className="welcome">
                <Boxes size={44} />
                <Title order={2}>No groups</Title>
                <Text>Each night&apos;s reindex groups the sherds that are new.</Text>
              </div>
            ) : (
              <ul className="scrolling groups" aria-label="Groups">
                {groups.map((it) => (
                  <GroupRow key={it.id} group={it} />
                ))}
              </ul>
            )}
            <Pagination
              hideWithOnePage
              total={Math.ceil(total / PAGE_SIZE)}
              value={page}
              onChange={(it) => push({ page: String(it) })}
              getControlProps={(it) => ({ "aria-label": `The ${it} page` })}
            />
          </>
        )}
      </Loading>
    </>
  );
}
