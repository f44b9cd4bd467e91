import { queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import { fromBase64 } from "../api/base64";
import { COSTLY } from "../api/cache";
import { call } from "../api/client";
import { fullName, type Kind, type Pattern, type Subject } from "../api/types";
import { blankCanvas } from "../parts/useCanvas";
import { pathOf, type Box } from "./geometry";
import { Relief } from "./relief";

/** A sherd or a drawing, ready to be painted. */
export class Flat {
  readonly box: Box;
  readonly outline: Path2D;
  readonly ridges: Path2D;
  private lazyRelief?: Relief;

  constructor(readonly pattern: Pattern) {
    const { corner, columns, rows, mm_per_px } = pattern;
    this.box = { x: corner[0], y: corner[1], width: columns * mm_per_px, height: rows * mm_per_px };
    this.outline = pathOf(pattern.outline);
    this.ridges = pathOf(pattern.ridges);
  }

  /** A drawing has none. */
  get relief(): Relief | undefined {
    const { heights, columns, rows, mm_per_px } = this.pattern;
    if (this.lazyRelief || !heights) return this.lazyRelief;
    const cover = blankCanvas(columns, rows);
    cover.scale(1 / mm_per_px, 1 / mm_per_px);
    cover.translate(-this.box.x, -this.box.y);
    cover.fill(this.outline, "evenodd");
    const levels = new Int16Array(fromBase64(heights).buffer);
    return (this.lazyRelief = new Relief(levels, cover.getImageData(0, 0, columns, rows)));
  }
}

/** What is searched with, or found. `key` tells it from all others. */
export interface Source {
  kind: Kind;
  id: string;
  key: string;
  subject: Subject;
}

export function stored({ kind, id }: { kind: Kind; id: string }): Source {
  const name = fullName({ kind, id });
  return { kind, id, key: name, subject: { name } };
}

export function flatOf({ key, subject }: Source): UseQueryOptions<Flat, Error, Flat, string[]> {
  return queryOptions({
    ...COSTLY,
    queryKey: ["flat", key],
    queryFn: async ({ signal }) =>
      new Flat(await call("post", "/api/pattern", { body: subject, signal })),
  });
}
