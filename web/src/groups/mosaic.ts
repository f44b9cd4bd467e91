// A group's mosaic, and the corrections to it, which live in the URL's parameters.

import { fromBase64 } from "../api/base64";
import { runJob } from "../api/client";
import { useSearch, type Search } from "../api/search";
import type { ApiResult, Body, Point } from "../api/types";
import { pointsFromText, pointsToText, useUrlState } from "../app/urlState";

export const LAYERS = { drawing: "Drawing", relief: "Relief", support: "Support" };
export type Layer = keyof typeof LAYERS;

export type MosaicRequest = Body<"post", "/api/reconstruct">;

export interface Mosaic extends ApiResult<"post", "/api/reconstruct"> {
  /** By the end of their names, such as `drawing.svg`. */
  files: Map<string, Blob>;
  images: Map<string, ImageBitmap>;
  notices: [];
}

export interface Adjustment {
  /** Which of its other poses the sherd takes, or 0. */
  pose: number;
  region: Point[];
}

export interface Edits {
  sherds: string[];
  takenOut: string[];
  request: MosaicRequest;
  adjustmentOf: (id: string) => Adjustment;
  adjust: (id: string, changes: Partial<Adjustment>) => void;
  add: (id: string) => void;
  takeOut: (id: string) => void;
}

export function useEdits(members: string[]): Edits {
  const { params, push } = useUrlState();
  const takenOut = params.getAll("out");
  const added = params.getAll("in");
  const sherds = [...new Set([...members, ...added])].filter((it) => !takenOut.includes(it));
  // Each is `pose~region~id`, since an id may contain anything.
  const adjustments = new Map(
    params.getAll("set").map((text) => {
      const [pose, region = "", ...id] = text.split("~");
      return [id.join("~"), { pose: Number(pose) || 0, region: pointsFromText<Point>(region, 2) }];
    }),
  );
  const adjustmentOf = (id: string): Adjustment => adjustments.get(id) ?? { pose: 0, region: [] };
  const without = (ids: string[], id: string): string[] => ids.filter((it) => it !== id);
  return {
    sherds,
    takenOut,
    request: {
      sherds: sherds.map((it) => `object:${it}`),
      adjustments: [...adjustments]
        .filter(([id]) => sherds.includes(id))
        .map(([id, { pose, region }]) => ({ object: `object:${id}`, other_pose: pose, region })),
    },
    adjustmentOf,
    adjust: (id, changes) => {
      const next = new Map(adjustments).set(id, { ...adjustmentOf(id), ...changes });
      push({
        set: [...next].map(([key, it]) => [it.pose, pointsToText(it.region), key].join("~")),
      });
    },
    add: (id) => push({ in: [...without(added, id), id], out: without(takenOut, id), hit: id }),
    takeOut: (id) => push({ out: [...takenOut, id], hit: null }),
  };
}

export function useMosaic(request: MosaicRequest): Search<Mosaic> {
  return useSearch(["mosaic", request], async (signal, onProgress): Promise<Mosaic> => {
    const body = { ...request, pictures: true, outlines: true, candidates: true };
    const result = await runJob("post", "/api/reconstruct", { body, signal }, onProgress);
    const files = new Map(
      result.pictures.map(({ name, bytes }) => [
        name.replace(/.*-/, ""),
        new Blob([fromBase64(bytes)]),
      ]),
    );
    const images = new Map<string, ImageBitmap>();
    for (const layer of Object.keys(LAYERS)) {
      const file = files.get(`${layer}.png`);
      if (file) images.set(layer, await createImageBitmap(file));
    }
    return { ...result, pictures: [], files, images, notices: [] };
  });
}
