// What the status item shows.

import type { IndexDetails } from "../protocol";
import {
  indexesOf,
  isBusy,
  isChecking,
  isOwn,
  projectsOf,
  type Index,
  type Snapshot,
} from "./snapshot";
import { number } from "./text";
import { tooltip } from "./tooltip";
import { CONDITION_ICONS, conditionOf, type Condition } from "./wording";

export interface StatusItem {
  readonly icon: string;
  readonly label: string;
  readonly tooltip: string;
  /** Whether it takes a background colour. */
  readonly alarming: boolean;
}

interface Headline {
  readonly icon: string;
  readonly state: string;
  readonly alarming?: boolean;
}

const WORST_FIRST: Condition[] = [
  "broken",
  "re-index failed",
  "missing",
  "stale",
  "incomplete",
  "unverified",
  "fresh",
];

/** Returns the item, or undefined where it is hidden. */
export function statusItem(snapshot: Snapshot, now: number): StatusItem | undefined {
  const indexes = indexesOf(snapshot).sort(worstFirst);
  const shown = headline(snapshot, indexes.map(({ details }) => details).filter(isOwn));
  return (
    shown && {
      icon: shown.icon,
      label: `SCIP: ${shown.state}`,
      tooltip: tooltip(snapshot, indexes, now),
      alarming: shown.alarming ?? false,
    }
  );
}

function headline(snapshot: Snapshot, indexes: IndexDetails[]): Headline | undefined {
  switch (snapshot.server.phase) {
    case "starting":
      return undefined;
    case "restarting":
      return { icon: "loading~spin", state: "restarting" };
    case "noPython":
      return { icon: "error", state: "needs Python", alarming: true };
    case "stopped":
      return { icon: "error", state: "stopped", alarming: true };
    case "running":
      return verdict(snapshot, indexes);
  }
}

function verdict(snapshot: Snapshot, indexes: IndexDetails[]): Headline | undefined {
  const [worst] = indexes;
  const projects = projectsOf(snapshot);
  const firstBuildFailed = projects.some(({ last_failure }) => last_failure);
  if (isBusy(snapshot) || [...indexes, ...projects].some(({ running }) => running)) {
    return headlineOf("indexing");
  }
  if (!worst) return firstBuildFailed ? headlineOf("re-index failed") : undefined;
  const condition = conditionOf(worst);
  if (condition === "stale" && worst.changed > 0) {
    return { ...headlineOf(condition), state: `stale (${number(worst.changed)})` };
  }
  if (condition !== "fresh") return headlineOf(condition);
  // "Fresh" must not vouch for a folder that has not reported, or for a file in no index.
  if (isChecking(snapshot)) return { icon: "loading~spin", state: "checking" };
  if (snapshot.activeFileIsNotIndexed) return headlineOf("not indexed");
  return headlineOf(firstBuildFailed ? "incomplete" : "fresh");
}

function headlineOf(condition: Condition): Headline {
  return { icon: CONDITION_ICONS[condition], state: condition, alarming: condition === "broken" };
}

/** Checks and other people's indexes come last, whatever their state. */
function worstFirst({ details: a }: Index, { details: b }: Index): number {
  return (
    Number(isOwn(b)) - Number(isOwn(a)) ||
    WORST_FIRST.indexOf(conditionOf(a)) - WORST_FIRST.indexOf(conditionOf(b)) ||
    b.changed - a.changed
  );
}
