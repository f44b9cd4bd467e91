import { useElementSize } from "@mantine/hooks";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect, useRef, type JSX } from "react";
import { Link, useLocation } from "react-router";
import { fullName, type Kind, type Schemas } from "../api/types";
import { recordUrl } from "../app/urlState";
import { Thumbnail } from "../components/Thumbnail";
import { Hint } from "../components/typography";

const CARD_PX = 170;
const ROW_PX = 228;

/** The scroll position of each history entry, restored on Back. */
const offsets = new Map<string, number>();

interface Props {
  kind: Kind;
  ids: string[];
  /** The catalogue field by which a search found each. */
  fields: Schemas["BrowseResult"]["fields"];
}

function FoundBy({ field }: { field: Schemas["FoundField"] | undefined }): JSX.Element | null {
  if (!field?.column) return null;
  return (
    <Hint span size="xs" maw="100%" flex="none" className="clipped">
      {field.column}: {field.value}
    </Hint>
  );
}

function Rows({ kind, ids, fields, columns }: Props & { columns: number }): JSX.Element {
  const { key } = useLocation();
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: Math.ceil(ids.length / columns),
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    initialOffset: offsets.get(key),
    overscan: 1,
  });
  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, offsets.get(key) ?? 0);
  }, [key]);
  return (
    <div
      ref={scroller}
      className="grid"
      onScroll={(event) => offsets.set(key, event.currentTarget.scrollTop)}
    >
      <ul style={{ height: rows.getTotalSize() }} aria-label={`${kind}s`}>
        {rows.getVirtualItems().flatMap(({ index, start }) =>
          ids.slice(index * columns, (index + 1) * columns).map((id, column) => (
            <li
              key={id}
              aria-setsize={ids.length}
              aria-posinset={index * columns + column + 1}
              style={{
                top: start,
                left: `${(100 * column) / columns}%`,
                width: `${100 / columns}%`,
                height: ROW_PX,
              }}
            >
              <Link className="card" to={recordUrl({ kind, id })} title={id}>
                <Thumbnail kind={kind} id={id} />
                <span className="card-name">
                  <bdi>{id}</bdi>
                </span>
                <FoundBy field={fields[fullName({ kind, id })]} />
              </Link>
            </li>
          )),
        )}
      </ul>
    </div>
  );
}

/** A virtualised grid: only the visible rows are rendered. */
export function Grid(props: Props): JSX.Element {
  const { ref, width } = useElementSize<HTMLDivElement>();
  return (
    <div ref={ref} className="grid-frame">
      {width > 0 && <Rows {...props} columns={Math.max(1, Math.floor(width / CARD_PX))} />}
    </div>
  );
}
