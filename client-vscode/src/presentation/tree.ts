// What the SCIP Index view shows.

import type { Change, CommandArgument } from "../protocol";
import { indexesOf, isBusy, isChecking, type Index, type Snapshot } from "./snapshot";
import { plain } from "./text";
import { changeLabel, moreChanges, provenance, STATE_ICONS } from "./wording";

export interface Row {
  readonly id: string;
  readonly label: string;
  readonly description?: string;
  readonly tooltip: string;
  readonly icon: string;
  /** Selects the row's menu in package.json. */
  readonly menu?: "freshIndex" | "outdatedIndex";
  /** The argument of the commands in that menu. */
  readonly target?: CommandArgument;
  /** The file that a click opens. */
  readonly file?: { readonly root: string; readonly path: string };
  readonly children?: readonly Row[];
}

/** Selects the text in package.json that stands in for an empty tree. */
export type Welcome = "checking" | "indexing" | "noIndex" | "noPython" | "stopped";

const CHANGE_ICONS: Record<Change["change"], string> = {
  modified: "diff-modified",
  added: "diff-added",
  deleted: "diff-removed",
};

export function tree(snapshot: Snapshot, now: number): Row[] {
  return indexesOf(snapshot).map((index) => indexRow(index, now));
}

export function welcome(snapshot: Snapshot): Welcome {
  if ("reason" in snapshot.server) return snapshot.server.phase;
  if (isChecking(snapshot)) return "checking";
  return isBusy(snapshot) ? "indexing" : "noIndex";
}

function indexRow(index: Index, now: number): Row {
  const { name, details, status } = index;
  const id = JSON.stringify([status.root, name]);
  const textRow = (text: string, icon: string): Row => ({
    id: id + JSON.stringify(["text", text]),
    label: plain(text),
    tooltip: plain(text),
    icon,
  });
  return {
    id,
    label: plain(index.title),
    description: plain(`${details.state} · ${details.summary}`),
    tooltip: [details.path, details.summary, ...provenance(index, now)].map(plain).join("\n"),
    icon: STATE_ICONS[details.state],
    ...(details.kind !== "check" && {
      menu: details.state === "fresh" ? "freshIndex" : "outdatedIndex",
      target: { workspace: status.workspace, name },
    }),
    children: [
      ...details.changes.map((change) => changeRow(id, status.root, change)),
      ...moreChanges(details, details.changes.length).map((line) => textRow(line, "ellipsis")),
      ...[...new Set(details.notes)].map((note) => textRow(note, "info")),
    ],
  };
}

function changeRow(parent: string, root: string, change: Change): Row {
  const { path } = change;
  return {
    id: parent + JSON.stringify([change.role, path]),
    label: plain(path),
    description: changeLabel(change),
    tooltip: `${plain(path)}: ${changeLabel(change)}`,
    icon: CHANGE_ICONS[change.change],
    file: canOpen(change) ? { root, path } : undefined,
  };
}

/** Text from outside the workspace is never shown, and a name that is not Unicode has no URI. */
function canOpen({ path, change }: Change): boolean {
  const outside = /^(\.\.\/|\/|[a-z]:\/)/i.test(path);
  return change !== "deleted" && !outside && path.isWellFormed();
}
