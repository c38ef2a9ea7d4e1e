// Everything that is drawn derives from one Snapshot.

import type { IndexDetails, Status } from "../protocol";

export type ServerState =
  | { readonly phase: "starting" | "restarting" | "running" }
  | { readonly phase: "noPython" | "stopped"; readonly reason: string };

export interface Folder {
  readonly name: string;
  /** Absent until the server that is running now has reported on the folder. */
  readonly status?: Status;
}

export interface Snapshot {
  readonly server: ServerState;
  readonly folders: readonly Folder[];
  readonly trusted: boolean;
}

/** One index of one workspace. Its names are exact, so not yet safe to show. */
export interface Index {
  readonly name: string;
  /** The name, with the folder's where there are several. */
  readonly title: string;
  readonly details: IndexDetails;
  readonly head: string | null;
  readonly status: Status;
}

/** Returns the indexes that exist or are configured, once each even if folders share a root. */
export function indexesOf({ folders }: Snapshot): Index[] {
  const roots = new Map<string, { folder: string; status: Status }>();
  for (const { name, status } of folders) {
    if (status && !roots.has(status.root)) roots.set(status.root, { folder: name, status });
  }
  return [...roots.values()].flatMap(({ folder, status }) =>
    Object.entries(status.report.details)
      .filter(([, details]) => details.expected)
      .map(([name, details]) => ({
        name,
        title: roots.size > 1 ? `${folder}: ${name}` : name,
        details,
        head: status.report.index_health[name]?.current_commit ?? null,
        status,
      })),
  );
}

/** Returns the indexes that scip-fresh can build, which alone sway the status item. */
export function buildableIndexesOf(snapshot: Snapshot): Index[] {
  return indexesOf(snapshot).filter(({ details }) => details.kind !== "check");
}

export function isBusy({ folders }: Snapshot): boolean {
  return folders.some(({ status }) => status?.busy);
}

export function isChecking({ folders }: Snapshot): boolean {
  return folders.some(({ status }) => !status);
}
