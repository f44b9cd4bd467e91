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

export type Failure = components["responses"]["Failed"]["content"]["application/json"];
export type Status = ApiResult<"get", "/api/status">;
export type Proposal = ApiResult<"get", "/api/proposals">["proposals"][number];
export type SherdGroup = ApiResult<"get", "/api/groups">["groups"][number];
export type JobProgress = Pick<ApiResult<"get", "/api/jobs/{id}">, "stage" | "done" | "total">;

export type RecordInfo = ApiResult<"get", "/api/objects/{name}">;
export type Summary = RecordInfo["summary"];
export type Notice = Summary["notices"][number];
export type Code = NonNullable<Notice["code"]>;
export type Kind = Summary["kind"];
export type Decision = RecordInfo["decisions"][number];
export type AddedFile = ApiResult<"post", "/api/objects">;

export type ObjectRef = Body<"post", "/api/pattern">;
export type Settings = NonNullable<ObjectRef["settings"]>;
export type Pattern = ApiResult<"post", "/api/pattern">;
export type Match = ApiResult<"post", "/api/identify">["hits"][number];
export type Verdict = Match["verdict"];
export type WarpedOverlay = NonNullable<Match["laid"]>;
export type Point = Pattern["corner"];

export type SimilarResult = ApiResult<"post", "/api/similar">;
export type SimilarHit = SimilarResult["hits"][number];
export type HitThumbnail = NonNullable<SimilarHit["thumbnail"]>;
export type Region = ApiResult<"get", "/api/regions">["regions"][number];
export type FilePoint = SimilarHit["center"];
export type CompareResult = ApiResult<"post", "/api/compare">;

/** A name that is unambiguous even if an object and a design share an id. */
export function fullName({ kind, id }: { kind: Kind; id: string }): string {
  return `${kind === "design" ? "design" : "object"}:${id}`;
}
