import { cache } from "./cache";
import { call } from "./client";
import type { Body, Decision } from "./types";

export const AUTHOR_KEY = "ostraca-name";

/** The author recorded on decisions and regions, unless the token has a name. */
export function authorName(): string {
  return localStorage.getItem(AUTHOR_KEY) ?? "";
}

/** `seen` is required, so that no page replaces a decision that it has not shown. */
export async function decide(
  request: Body<"post", "/api/decisions"> & { seen: number[] },
): Promise<Decision> {
  try {
    return await call("post", "/api/decisions", { body: { ...request, by: authorName() } });
  } finally {
    // A rejected hit comes back with the verdict `none`, so withdrawing needs a new search.
    const refetchType = request.ruling === "withdrawn" ? "active" : "none";
    void cache.invalidateQueries({ queryKey: ["search"], refetchType });
    for (const queryKey of [["proposals", "count"], ["sites"], ["report"]])
      void cache.invalidateQueries({ queryKey });
    await cache.invalidateQueries({ queryKey: ["record"] });
  }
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
