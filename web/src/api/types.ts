// Aliases for the API's types. schema.d.ts is generated from the daemon's OpenAPI document.

import type { components, paths } from "./schema";

export type Method = "get" | "post" | "patch" | "delete";
export type Path<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends undefined ? never : P;
}[keyof paths];

type Json<T> = { content: { "application/json": T } };
export type ApiResult<M extends Method, P extends keyof paths> = paths[P][M] extends {
  responses: { 200: Json<infer T> };
}
  ? T
  : never;
export type Query<M extends Method, P extends keyof paths> = paths[P][M] extends {
  parameters: { query?: infer T };
}
  ? T
  : never;
export type Body<M extends Method, P extends keyof paths> = paths[P][M] extends {
  requestBody?: Json<infer T>;
}
  ? T
  : Blob;

export type Schemas = components["schemas"];

export type Failure = Schemas["HttpFailure"];
export type Status = ApiResult<"get", "/api/status">;
export type Proposal = Schemas["Proposed"];
export type SherdGroup = Schemas["Group"];
export type JobProgress = Pick<Schemas["JobStatus"], "stage" | "done" | "total">;

export type RecordInfo = Schemas["ShowResult"];
export type Summary = Schemas["Summary"];
export type Notice = Schemas["Notice"];
export type Code = Schemas["Remedy"];
export type Kind = Schemas["Kind"];
export type Decision = Schemas["DecisionView"];
export type AddedFile = Schemas["AddedFile"];

export type ObjectRef = Schemas["ObjectRef"];
export type Settings = Schemas["ScanOptionsInput"];
export type Pattern = Schemas["PatternResult"];
export type Match = Schemas["Match"];
export type Verdict = Schemas["Verdict"];
export type WarpedOverlay = Schemas["WarpedOverlay"];
export type Point = Pattern["corner"];

export type SimilarResult = Schemas["SimilarResult"];
export type SimilarHit = Schemas["SimilarHit"];
export type Region = Schemas["ShownRegion"];
export type FilePoint = SimilarHit["center"];
export type CompareResult = Schemas["CompareResult"];
export type FigureRequest = Schemas["FigureRequest"];

/** A name that is unambiguous even if an object and a design share an id. */
export function fullName({ kind, id }: { kind: Kind; id: string }): string {
  return `${kind === "design" ? "design" : "object"}:${id}`;
}
