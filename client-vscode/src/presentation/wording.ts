// The words and icons that the status item and the view share.

import type { Change, IndexDetails } from "../protocol";
import type { Index } from "./snapshot";
import { age, number } from "./text";

export const STATE_ICONS: Record<IndexDetails["state"], string> = {
  fresh: "check",
  stale: "history",
  unverified: "question",
  missing: "circle-slash",
  broken: "error",
};

export function changeLabel({ change, role }: Change): string {
  return role === "source" ? change : `${change} (${role})`;
}

/** Returns the line that follows `shown` changes, if there are more. */
export function moreChanges({ changed }: IndexDetails, shown: number): string[] {
  return changed > shown ? [`and ${number(changed - shown)} more`] : [];
}

/** Returns what is known of where the index came from, and of what is checked out now. */
export function provenance({ details, head }: Index, now: number): string[] {
  const built = [
    details.indexed_at && age(details.indexed_at, now),
    details.indexed_commit && `at ${abbreviated(details.indexed_commit)}`,
    details.indexer && `by ${details.indexer}`,
  ];
  const current = [details.branch && `on ${details.branch}`, head && `at ${abbreviated(head)}`];
  return [...sentence("Indexed", built), ...sentence("Now", current)];
}

function sentence(start: string, parts: (string | null)[]): string[] {
  const known = parts.filter(Boolean);
  return known.length > 0 ? [[start, ...known].join(" ")] : [];
}

function abbreviated(commit: string): string {
  return commit.slice(0, 7);
}
