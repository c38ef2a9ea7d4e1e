// The actions that the status item offers, in its tooltip and when clicked.

import { REINDEX, STAMP, TRUST } from "../protocol";
import { buildableIndexesOf, isBusy, type Snapshot } from "./snapshot";

export interface Action {
  readonly title: string;
  readonly icon: string;
  readonly command: string;
  /** Left out of the tooltip, to keep it short. */
  readonly rare?: true;
}

export const ACTIONS = {
  reindex: { title: "Re-index Now", icon: "sync", command: REINDEX },
  rebuild: { title: "Rebuild Index", icon: "tools", command: "scipFresh.rebuild" },
  cancel: { title: "Cancel Re-index", icon: "debug-stop", command: "scipFresh.cancel" },
  stamp: { title: "Stamp Index...", icon: "verified", command: STAMP },
  approve: { title: "Approve Workspace Commands...", icon: "shield", command: TRUST, rare: true },
  check: { title: "Check Now", icon: "refresh", command: "scipFresh.check" },
  showLog: { title: "Show Log", icon: "output", command: "scipFresh.showLog" },
  restart: { title: "Restart Server", icon: "debug-restart", command: "scipFresh.restart" },
  settings: { title: "Open Settings", icon: "gear", command: "scipFresh.openSettings" },
  trust: { title: "Manage Workspace Trust", icon: "shield", command: "workbench.trust.manage" },
} as const satisfies Record<string, Action>;

/** Returns the actions that make sense now, the likeliest first. */
export function actionsFor(snapshot: Snapshot): Action[] {
  const { check, showLog, restart, settings } = ACTIONS;
  if (snapshot.server.phase !== "running") return [restart, settings, showLog];
  const rare = [restart, settings].map((action) => ({ ...action, rare: true }) as const);
  return [...indexActions(snapshot), check, showLog, ...rare];
}

function indexActions(snapshot: Snapshot): Action[] {
  if (!snapshot.trusted) return [ACTIONS.trust];
  if (isBusy(snapshot)) return [ACTIONS.cancel];
  const states = buildableIndexesOf(snapshot).map(({ details }) => details.state);
  return [
    ...(states.some((state) => state !== "fresh") ? [ACTIONS.reindex] : []),
    ...(states.includes("unverified") ? [ACTIONS.stamp] : []),
    ACTIONS.rebuild,
    ACTIONS.approve,
  ];
}
