// Everything that is drawn derives from one Snapshot.

import type { CommandArgument, IndexDetails, Status, Unbuilt } from "../protocol";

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
  /** Whether the active editor shows a source file that no index has. */
  readonly activeFileIsNotIndexed: boolean;
}

/** One index of one workspace. Its names are exact, so not yet safe to show. */
export interface Index {
  readonly title: string;
  readonly details: IndexDetails;
  readonly head: string | null;
  readonly status: Status;
  /** Names it in a command. */
  readonly argument: CommandArgument;
}

/** A project that has no index yet. */
export interface Project extends Unbuilt {
  readonly status: Status;
  readonly argument: CommandArgument;
}

/** Returns the indexes that exist or are configured, once each even if folders share them. */
export function indexesOf(snapshot: Snapshot): Index[] {
  return gather(snapshot, (status) =>
    Object.entries(status.report.details)
      .filter(([, details]) => details.expected)
      .map(([name, details]) => ({
        title: status.titles[name] ?? name,
        details,
        head: status.report.index_health[name]?.current_commit ?? null,
        status,
        argument: { workspace: status.workspace, name },
      })),
  );
}

/** Returns the indexes that sway the status item: not the checks, and not someone else's. */
export function ownIndexesOf(snapshot: Snapshot): Index[] {
  return indexesOf(snapshot).filter(({ details }) => isOwn(details));
}

export function isOwn({ kind, counts }: IndexDetails): boolean {
  return kind !== "check" && counts;
}

export function projectsOf(snapshot: Snapshot): Project[] {
  return gather(snapshot, (status) =>
    status.unbuilt.map((project) => ({
      ...project,
      status,
      argument: { workspace: status.workspace, name: project.name, language: project.language },
    })),
  );
}

/** Returns whether this window's server is re-indexing, which the user can cancel. */
export function isBusy({ folders }: Snapshot): boolean {
  return folders.some(({ status }) => status?.busy);
}

export function isChecking({ folders }: Snapshot): boolean {
  return folders.some(({ status }) => !status);
}

/** Returns what tells an index or a project from every other. */
export function identityOf({ status, argument }: Index | Project): string {
  return JSON.stringify([status.root, argument.name, argument.language]);
}

/** Collects from every folder. Where two have one title, their folders' names tell them apart. */
function gather<Entry extends Index | Project>(
  { folders }: Snapshot,
  entriesOf: (status: Status) => Entry[],
): Entry[] {
  const distinct = new Map<string, { entry: Entry; folder: string }>();
  const uses = new Map<string, number>();
  for (const { name, status } of folders) {
    for (const entry of status ? entriesOf(status) : []) {
      if (distinct.has(identityOf(entry))) continue;
      distinct.set(identityOf(entry), { entry, folder: name });
      uses.set(entry.title, (uses.get(entry.title) ?? 0) + 1);
    }
  }
  return [...distinct.values()].map(({ entry, folder }) =>
    uses.get(entry.title) === 1 ? entry : { ...entry, title: `${folder}: ${entry.title}` },
  );
}
