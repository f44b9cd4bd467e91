import { useState } from "react";

const drafts = new Map<string, string>();

/** Text that was typed and not yet saved. It outlasts its form, for as long as the tab is open. */
export function useDraft(key: string): [string, (text: string) => void] {
  const [text, setText] = useState(drafts.get(key) ?? "");
  const change = (typed: string): void => {
    if (typed) drafts.set(key, typed);
    else drafts.delete(key);
    setText(typed);
  };
  return [text, change];
}
