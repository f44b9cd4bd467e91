// Names for the API's messages. schema.d.ts is written from the daemon's own description of itself.

import type { paths } from "./schema";

export type Method = "get" | "post" | "patch" | "delete";
export type Path<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends undefined ? never : P;
}[keyof paths];

type Json<T> = { content: { "application/json": T } };
export type Answer<M extends Method, P extends keyof paths> = paths[P][M] extends {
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

export type Status = Answer<"get", "/api/status">;
export type Report = Answer<"get", "/api/report">;
export type Proposal = Answer<"get", "/api/proposals">["proposals"][number];
export type Progress = Pick<Answer<"get", "/api/jobs/{id}">, "stage" | "done" | "total">;

export type Shown = Answer<"get", "/api/objects/{name}">;
export type Summary = Shown["summary"];
export type Kind = Summary["kind"];
export type Decision = Shown["decisions"][number];
export type AddedFile = Answer<"post", "/api/objects">;

export type Subject = Body<"post", "/api/pattern">;
export type Settings = NonNullable<Subject["settings"]>;
export type Pattern = Answer<"post", "/api/pattern">;
export type Match = Answer<"post", "/api/identify">["hits"][number];
export type Verdict = Match["verdict"];
export type Laid = NonNullable<Match["laid"]>;
export type Point = Pattern["corner"];

export type Similar = Answer<"post", "/api/similar">;
export type Place = Similar["hits"][number];
export type PlacePicture = NonNullable<Place["thumbnail"]>;
export type Region = Answer<"get", "/api/regions">["regions"][number];
export type FilePoint = Place["center"];

/** The name that stands for a record whatever else has its id. */
export function fullName({ kind, id }: { kind: Kind; id: string }): string {
  return `${kind === "design" ? "design" : "object"}:${id}`;
}
