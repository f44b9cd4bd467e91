import { cache } from "./cache";
import { call } from "./client";
import type { Body, Decision } from "./types";

export const AUTHOR_KEY = "ostraca-name";

/** The author recorded on decisions and regions, unless the token has a name. */
export function authorName(): string {
  return localStorage.getItem(AUTHOR_KEY) ?? "";
}

export async function decide(request: Body<"post", "/api/decisions">): Promise<Decision> {
  const decision = await call("post", "/api/decisions", { body: { ...request, by: authorName() } });
  // A rejected hit comes back with the verdict `none`, so withdrawing needs a new search.
  const refetchType = request.ruling === "withdrawn" ? "active" : "none";
  void cache.invalidateQueries({ queryKey: ["search"], refetchType });
  void cache.invalidateQueries({ queryKey: ["proposals", "count"] });
  await cache.invalidateQueries({ queryKey: ["record"] });
  return decision;
}

/** The ruling on whether the design is shared. Any confirmed relation implies that it is. */
export function designRuling(decisions: Decision[]): "confirmed" | "rejected" | undefined {
  if (decisions.some((it) => it.ruling === "rejected" && it.relation === "design"))
    return "rejected";
  return decisions.some((it) => it.ruling === "confirmed") ? "confirmed" : undefined;
}

/** For a CSV cell. */
export function decisionsToText(decisions: Decision[]): string {
  return decisions.map((it) => `${it.ruling} ${it.relation}`).join(", ");
}
