import { cache } from "./cache";
import { call } from "./client";
import type { Body, Decision } from "./types";

export const SIGNATURE_KEY = "ostraca-name";

/** The name that goes on decisions and regions, unless a token has its own. */
export function signature(): string {
  return localStorage.getItem(SIGNATURE_KEY) ?? "";
}

export async function decide(request: Body<"post", "/api/decisions">): Promise<Decision> {
  const decision = await call("post", "/api/decisions", { body: { ...request, by: signature() } });
  // A hit's verdict is `none` while it is rejected, which only another search undoes.
  const refetchType = request.ruling === "withdrawn" ? "active" : "none";
  void cache.invalidateQueries({ queryKey: ["search"], refetchType });
  void cache.invalidateQueries({ queryKey: ["proposals", "count"] });
  await cache.invalidateQueries({ queryKey: ["shown"] });
  return decision;
}

/** What people say of the design as a whole: a shared paddle or mould implies it. */
export function rulingOf(decisions: Decision[]): "confirmed" | "rejected" | undefined {
  if (decisions.some((it) => it.ruling === "rejected" && it.relation === "design"))
    return "rejected";
  return decisions.some((it) => it.ruling === "confirmed") ? "confirmed" : undefined;
}

/** For one cell of a table. */
export function decisionsToText(decisions: Decision[]): string {
  return decisions.map((it) => `${it.ruling} ${it.relation}`).join(", ");
}
