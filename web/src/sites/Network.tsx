import { useElementSize } from "@mantine/hooks";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { useMemo, type JSX } from "react";
import type { Schemas } from "../api/types";
import { COLOURS } from "../viewer2d/painting";

type Link = Schemas["PlaceLink"];

const MARGIN_PX = 60;

const STYLES = {
  "a paddle or vessel": { stroke: COLOURS.disagrees },
  "a design, confirmed": { stroke: COLOURS.agrees },
  "a design, only proposed": { stroke: COLOURS.unknown, strokeDasharray: "6 5" },
};

export function describeLink({
  paddles,
  vessels,
  confirmed_designs,
  proposed_designs,
}: Link): string {
  const counts = {
    vessels,
    paddles,
    "confirmed designs": confirmed_designs,
    "proposed designs": proposed_designs,
  };
  return Object.entries(counts)
    .filter(([, it]) => it > 0)
    .map(([name, it]) => `${it} ${it === 1 ? name.slice(0, -1) : name}`)
    .join(", ");
}

/** A line for each sort of thing that is shared, so that no line mixes confirmed and proposed. */
function countsOf(link: Link): [keyof typeof STYLES, number][] {
  const all: [keyof typeof STYLES, number][] = [
    ["a paddle or vessel", link.paddles + link.vessels],
    ["a design, confirmed", link.confirmed_designs],
    ["a design, only proposed", link.proposed_designs],
  ];
  return all.filter(([, count]) => count > 0);
}

/** A force-directed layout, with each coordinate from 0 to 1. The same links give the same one. */
function layOut(links: Link[]): Map<string, [number, number]> {
  const nodes = [...new Set(links.flatMap((it) => [it.first, it.second]))].map((id) => ({
    id,
    x: NaN,
    y: NaN,
  }));
  type Node = (typeof nodes)[number];
  const edges = links.map((it) => ({ source: it.first, target: it.second }));
  forceSimulation(nodes)
    .force(
      "links",
      forceLink<Node, (typeof edges)[number]>(edges)
        .id((it) => it.id)
        .distance(120),
    )
    .force("apart", forceManyBody().strength(-500))
    .force("room", forceCollide(40))
    .force("x", forceX())
    .force("y", forceY())
    .stop()
    .tick(300);
  const scaled = (axis: "x" | "y", node: Node): number => {
    const all = nodes.map((it) => it[axis]);
    return (node[axis] - Math.min(...all)) / (Math.max(...all) - Math.min(...all) || 1);
  };
  return new Map(nodes.map((it) => [it.id, [scaled("x", it), scaled("y", it)]]));
}

interface Props {
  links: Link[];
  selected: Link | undefined;
  onSelect: (link: Link) => void;
}

export function Network({ links, selected, onSelect }: Props): JSX.Element {
  const { ref, width, height } = useElementSize<HTMLDivElement>();
  const layout = useMemo(() => layOut(links), [links]);
  const toPx = (place: string): [number, number] => {
    const [x, y] = layout.get(place) ?? [0, 0];
    return [MARGIN_PX + x * (width - 2 * MARGIN_PX), MARGIN_PX + y * (height - 2 * MARGIN_PX)];
  };
  const edge = (link: Link): JSX.Element => {
    const [[x1, y1], [x2, y2]] = [toPx(link.first), toPx(link.second)];
    const length = Math.hypot(x2 - x1, y2 - y1);
    const counts = countsOf(link);
    const label = `${link.first} and ${link.second}: ${describeLink(link)}`;
    return (
      <g
        key={label}
        role="button"
        tabIndex={0}
        aria-label={label}
        aria-pressed={link === selected}
        transform={`translate(${x1} ${y1}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`}
        onClick={() => onSelect(link)}
        onKeyDown={(it) => ["Enter", " "].includes(it.key) && onSelect(link)}
      >
        <title>{label}</title>
        <line
          className="reach"
          x2={length}
          stroke="transparent"
          strokeWidth={8 + 7 * counts.length}
        />
        {counts.map(([sort, count], index) => {
          const y = 7 * (index - (counts.length - 1) / 2);
          return (
            <line
              key={sort}
              x2={length}
              y1={y}
              y2={y}
              strokeWidth={Math.min(6, 2 * Math.sqrt(count))}
              {...STYLES[sort]}
            />
          );
        })}
      </g>
    );
  };
  return (
    <div ref={ref} className="viewport">
      <svg className="network" role="group" aria-label="The network">
        {width > 0 && links.toReversed().map(edge)}
        {[...layout.keys()].map((place) => (
          <g key={place} transform={`translate(${toPx(place).join(" ")})`} pointerEvents="none">
            <circle r={11} fill="white" stroke="currentColor" strokeWidth={2} />
            <text y={29} fontSize={14}>
              {place.length > 24 ? `${place.slice(0, 23)}…` : place}
            </text>
          </g>
        ))}
      </svg>
      <ul className="legend">
        {Object.entries(STYLES).map(([sort, style]) => (
          <li key={sort}>
            <svg width={22} height={8}>
              <line x2={22} y1={4} y2={4} strokeWidth={3} {...style} />
            </svg>{" "}
            {sort}
          </li>
        ))}
      </ul>
    </div>
  );
}
