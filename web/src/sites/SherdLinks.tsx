import { Text } from "@mantine/core";
import { useState, type JSX } from "react";
import { Link } from "react-router";
import { groupUrl, recordUrl } from "../app/urlState";
import { Thumbnail } from "../components/Thumbnail";
import { ToolbarButton } from "../components/ToolbarButton";
import { TextLink } from "../components/typography";

const FIRST_SHOWN = 30;

interface Named {
  design: string | null;
  group: string | null;
}

export function designName({ design, group }: Named): string {
  return design ?? (group === null ? "Not confirmed which" : `Undrawn, group ${group}`);
}

export function DesignLink(named: Named): JSX.Element {
  const { design, group } = named;
  const url =
    design === null ? group && groupUrl(group) : recordUrl({ kind: "design", id: design });
  return url ? (
    <TextLink inherit to={url}>
      {designName(named)}
    </TextLink>
  ) : (
    <>{designName(named)}</>
  );
}

interface Props {
  label: string;
  ids: string[];
  design: string | null;
}

/** Each leads to the sherd, laid on the design. */
export function SherdLinks({ label, ids, design }: Props): JSX.Element | null {
  const [shown, setShown] = useState(FIRST_SHOWN);
  if (ids.length === 0) return null;
  return (
    <>
      <Text size="sm" fw={600} className="wrapping">
        {label}: {ids.length.toLocaleString()}
      </Text>
      <ul className="sherd-links" aria-label={label}>
        {ids.slice(0, shown).map((id) => (
          <li key={id}>
            <Link
              className="card"
              title={id}
              to={recordUrl(
                { kind: "sherd", id },
                design === null ? { among: "sherds" } : { hit: design },
              )}
            >
              <Thumbnail kind="sherd" id={id} />
              <span className="card-name">
                <bdi>{id}</bdi>
              </span>
            </Link>
          </li>
        ))}
      </ul>
      {ids.length > shown && (
        <ToolbarButton mb="xs" onClick={() => setShown(4 * shown)}>
          Show more
        </ToolbarButton>
      )}
    </>
  );
}
