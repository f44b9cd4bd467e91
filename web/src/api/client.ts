// The one place that talks to the daemon.

import { storedToken } from "./token";
import type { ApiResult, Body, Code, Failure, JobProgress, Method, Path, Query } from "./types";

export class ApiError extends Error {
  /** `message` omits the remedy that `code` stands for. `status` is 0 unless HTTP gave one. */
  constructor(
    message: string,
    readonly kind: string,
    readonly code: Code | null = null,
    readonly status = 0,
  ) {
    super(message);
  }
}

export interface Request<M extends Method, P extends Path<M>> {
  /** Replaces the `{parameter}` in the path. */
  name?: string;
  query?: Query<M, P>;
  body?: Body<M, P>;
  signal?: AbortSignal;
}

type Scalar = string | number | boolean;

async function readError(response: Response): Promise<ApiError> {
  // A proxy's error responses are not JSON.
  const { cause, kind, code } = (await response.json().catch(() => ({}))) as Partial<Failure>;
  const fallback = `the server answered ${response.status} ${response.statusText}`;
  return new ApiError(cause ?? fallback, kind ?? "unavailable", code, response.status);
}

async function send<M extends Method, P extends Path<M>>(
  method: M,
  path: P,
  { name = "", query, body, signal }: Request<M, P>,
  headers: Record<string, string> = {},
): Promise<Response> {
  const url = new URL(`.${path.replace(/{.*}/, encodeURIComponent(name))}`, location.href);
  for (const [key, values] of Object.entries<Scalar | Scalar[] | null | undefined>(query ?? {})) {
    for (const value of [values ?? []].flat()) url.searchParams.append(key, String(value));
  }
  const token = storedToken();
  const isFile = body instanceof Blob;
  const response = await fetch(url, {
    method: method.toUpperCase(),
    body: isFile ? body : JSON.stringify(body),
    headers: {
      ...headers,
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(body && { "Content-Type": isFile ? "application/octet-stream" : "application/json" }),
    },
    signal,
  }).catch(() => {
    signal?.throwIfAborted();
    throw new ApiError("the server does not answer", "unreachable");
  });
  if (!response.ok) throw await readError(response);
  return response;
}

export async function call<M extends Method, P extends Path<M>>(
  method: M,
  path: P,
  request: Request<M, P> = {},
): Promise<ApiResult<M, P>> {
  return (await (await send(method, path, request)).json()) as ApiResult<M, P>;
}

export async function fetchFile<P extends Path<"get">>(
  path: P,
  request: Request<"get", P>,
): Promise<Blob> {
  return (await send("get", path, request)).blob();
}

/** As `call`, for work that may be long. Aborting the signal cancels it on the server too. */
export async function runJob<M extends "post" | "patch", P extends Path<M>>(
  method: M,
  path: P,
  { signal, ...request }: Request<M, P>,
  onProgress?: (progress: JobProgress) => void,
): Promise<ApiResult<M, P>> {
  // Only an upload is aborted in flight. Other requests must return a job id to be cancellable.
  const sending = request.body instanceof Blob ? { ...request, signal } : request;
  const started = await send(method, path, sending, { Prefer: "respond-async" });
  let job = (await started.json()) as ApiResult<"get", "/api/jobs/{id}">;
  const name = job.id;
  while (job.state === "running") {
    if (signal?.aborted) await call("delete", "/api/jobs/{id}", { name });
    job = await call("get", "/api/jobs/{id}", { name, query: { wait: 0.2 } });
    if (!signal?.aborted) onProgress?.(job);
  }
  if (job.state !== "done")
    throw new ApiError(job.notice?.cause ?? job.state, job.kind ?? "internal", job.notice?.code);
  return (await (await send("get", "/api/jobs/{id}/result", { name })).json()) as ApiResult<M, P>;
}
