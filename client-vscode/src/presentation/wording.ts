// The words and icons that the status item and the view share.

import type { Change, Gap, IndexDetails } from "../protocol";
import type { Index } from "./snapshot";
import { age, number } from "./text";

/** The word for how an index stands: its state, or something more telling. */
export type Condition =
  IndexDetails["state"] | "incomplete" | "re-index failed" | "indexing" | "not indexed";

/** A change, with the name of its file or, for a dependency, of its package. */
export interface NamedChange extends Change {
  readonly name: string;
}

export const CONDITION_ICONS: Record<Condition, string> = {
  fresh: "check",
  stale: "history",
  unverified: "question",
  missing: "circle-slash",
  broken: "error",
  incomplete: "warning",
  "re-index failed": "warning",
  indexing: "sync~spin",
  "not indexed": "circle-slash",
};

export function conditionOf({ state, incomplete, last_failure }: IndexDetails): Condition {
  if (incomplete) return "incomplete";
  return last_failure && state !== "fresh" && state !== "broken" ? "re-index failed" : state;
}

export function changesOf({ details, status }: Index): NamedChange[] {
  const packages = new Map(Object.entries(status.packages));
  return details.changes.map((each) => ({ ...each, name: packages.get(each.path) ?? each.path }));
}

export function changeLabel({ change, role }: Change): string {
  return role === "source" ? change : `${change} (${role})`;
}

/** Returns the line that follows the first `shown` changes, if there are more. */
export function moreChanges({ changed }: IndexDetails, shown: number): string[] {
  return changed > shown ? [`and ${number(changed - shown)} more`] : [];
}

export function failureLine({ last_failure }: Pick<IndexDetails, "last_failure">): string[] {
  return last_failure ? [`The last run failed: ${last_failure.summary}`] : [];
}

export function coverageLine({ coverage }: IndexDetails): string[] {
  if (!coverage) return [];
  const files = coverage.sources === 1 ? "source file" : "source files";
  return [`Covers ${number(coverage.indexed)} of ${number(coverage.sources)} ${files}`];
}

/** Returns what the index lacks, once for each explanation. */
export function gapsOf({ coverage }: IndexDetails): Gap[] {
  return [...new Map(coverage?.gaps.map((gap) => [gap.summary, gap])).values()];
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
