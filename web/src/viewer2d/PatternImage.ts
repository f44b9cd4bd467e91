import { fromBase64 } from "../api/base64";
import { COSTLY, type QueryOf } from "../api/cache";
import { call } from "../api/client";
import { fullName, type Kind, type ObjectRef, type Pattern } from "../api/types";
import { blankCanvas } from "../components/useCanvas";
import { toPath, type Box } from "./geometry";
import { HeightMapShader } from "./shading";

/** A flattened sherd or a drawing, ready to be painted. */
export class PatternImage {
  readonly box: Box;
  readonly outline: Path2D;
  readonly ridges: Path2D;
  private cachedShader?: HeightMapShader;

  constructor(readonly pattern: Pattern) {
    const { corner, columns, rows, mm_per_px } = pattern;
    this.box = { x: corner[0], y: corner[1], width: columns * mm_per_px, height: rows * mm_per_px };
    this.outline = toPath(pattern.outline);
    this.ridges = toPath(pattern.ridges);
  }

  /** Undefined for a drawing, which has no height map. */
  get shader(): HeightMapShader | undefined {
    const { heights, columns, rows, mm_per_px } = this.pattern;
    if (this.cachedShader || !heights) return this.cachedShader;
    const mask = blankCanvas(columns, rows);
    mask.scale(1 / mm_per_px, 1 / mm_per_px);
    mask.translate(-this.box.x, -this.box.y);
    mask.fill(this.outline, "evenodd");
    const levels = new Int16Array(fromBase64(heights).buffer);
    this.cachedShader = new HeightMapShader(levels, mask.getImageData(0, 0, columns, rows));
    return this.cachedShader;
  }
}

/** A query or a hit, stored or not. `key` identifies it in caches. */
export interface Source {
  kind: Kind;
  id: string;
  key: string;
  subject: ObjectRef;
}

export function storedSource({ kind, id }: { kind: Kind; id: string }): Source {
  const name = fullName({ kind, id });
  return { kind, id, key: name, subject: { name } };
}

export function patternQuery({ key, subject }: Source): QueryOf<PatternImage> {
  return {
    ...COSTLY,
    queryKey: ["pattern", key],
    queryFn: async ({ signal }) =>
      new PatternImage(await call("post", "/api/pattern", { body: subject, signal })),
  };
}
