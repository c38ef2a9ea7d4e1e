// What the status item shows.

import type { IndexDetails } from "../protocol";
import { indexesOf, isBusy, isChecking, type Index, type Snapshot } from "./snapshot";
import { number } from "./text";
import { tooltip } from "./tooltip";
import { STATE_ICONS } from "./wording";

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

const WORST_FIRST: IndexDetails["state"][] = ["broken", "missing", "stale", "unverified", "fresh"];

/** Returns the item, or undefined where it is hidden. */
export function statusItem(snapshot: Snapshot, now: number): StatusItem | undefined {
  const indexes = indexesOf(snapshot).sort(worstFirst);
  const shown = headline(snapshot, indexes[0]?.details);
  return (
    shown && {
      icon: shown.icon,
      label: `SCIP: ${shown.state}`,
      tooltip: tooltip(snapshot, indexes, now),
      alarming: shown.alarming ?? false,
    }
  );
}

function headline(snapshot: Snapshot, worst: IndexDetails | undefined): Headline | undefined {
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
      if (isBusy(snapshot)) return { icon: "sync~spin", state: "indexing" };
      if (!worst || worst.kind === "check") return undefined;
      // A folder that has not reported yet may be stale.
      if (worst.state === "fresh" && isChecking(snapshot)) {
        return { icon: "loading~spin", state: "checking" };
      }
      return {
        icon: STATE_ICONS[worst.state],
        state: stateLabel(worst),
        alarming: worst.state === "broken",
      };
  }
}

/** Returns "stale (3)", or the bare state where no changed file is known. */
function stateLabel({ state, changed }: IndexDetails): string {
  return state === "stale" && changed > 0 ? `stale (${number(changed)})` : state;
}

/** Checks come after every index, whatever their state. */
function worstFirst({ details: a }: Index, { details: b }: Index): number {
  return (
    Number(a.kind === "check") - Number(b.kind === "check") ||
    WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state) ||
    b.changed - a.changed
  );
}
