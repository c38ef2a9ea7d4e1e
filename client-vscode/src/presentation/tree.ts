// What the SCIP Index view shows.

import type { CommandArgument, Gap, IndexDetails, Unbuilt } from "../protocol";
import { ACTIONS, actionForStep, type Action } from "./actions";
import {
  identityOf,
  indexesOf,
  isBusy,
  isChecking,
  projectsOf,
  type Index,
  type Project,
  type Snapshot,
} from "./snapshot";
import { number, plain, prose, uriIn } from "./text";
import {
  changeLabel,
  changesOf,
  CONDITION_ICONS,
  conditionOf,
  coverageLine,
  failureLine,
  gapsOf,
  moreChanges,
  provenance,
  type NamedChange,
} from "./wording";

export interface Row {
  /** Tells it from the other rows below its parent. */
  readonly id: string;
  readonly label: string;
  readonly description?: string;
  readonly tooltip: string;
  readonly icon: string;
  /** Selects the row's menu in package.json. */
  readonly menu?: "freshIndex" | "outdatedIndex" | "misconfigured" | "project";
  /** The argument of the commands in that menu. */
  readonly target?: CommandArgument;
  /** What a click does. */
  readonly click?: Pick<Action, "command" | "arguments">;
  readonly children?: readonly Row[];
  readonly folded?: true;
}

/** Selects the text in package.json that stands in for an empty tree. */
export type Welcome = "checking" | "indexing" | "noIndex" | "noPython" | "stopped";

/** Takes a URI, as text, and opens that file. */
export const OPEN_FILE = "scipFresh.openFile";

const CHANGE_ICONS = { modified: "diff-modified", added: "diff-added", deleted: "diff-removed" };

export function tree(snapshot: Snapshot, now: number): Row[] {
  const indexes = indexesOf(snapshot);
  const projects = projectsOf(snapshot);
  // With nothing built and nothing to explain, one large button does better than rows.
  if (indexes.length === 0 && !projects.some(({ last_failure }) => last_failure)) return [];
  return [...indexes.map((index) => indexRow(index, now)), ...projects.map(projectRow)];
}

export function welcome(snapshot: Snapshot): Welcome {
  if ("reason" in snapshot.server) return snapshot.server.phase;
  if (isChecking(snapshot)) return "checking";
  return isBusy(snapshot) ? "indexing" : "noIndex";
}

function indexRow(index: Index, now: number): Row {
  const { details, status } = index;
  const isIndexing = details.running || (status.busy && details.state === "stale");
  const condition = isIndexing ? "indexing" : conditionOf(details);
  const changes = isIndexing ? [] : changesOf(index);
  const more = isIndexing ? [] : moreChanges(details, changes.length);
  const facts = [details.summary, ...coverageLine(details), ...provenance(index, now)];
  return {
    id: identityOf(index),
    label: plain(index.title),
    description: isIndexing ? condition : prose(`${condition} · ${details.summary}`),
    tooltip: [plain(details.path), ...facts.map(prose)].join("\n"),
    icon: CONDITION_ICONS[condition],
    ...(details.kind !== "check" && { menu: menuOf(details), target: index.argument }),
    children: [
      ...failureRows(details, status.root),
      ...changes.map((change) => changeRow(status.root, change)),
      ...more.map((line) => textRow(line, "ellipsis")),
      ...gapsOf(details).map((gap) => gapRow(status.root, gap)),
      ...[...new Set(details.notes)].map((note) => textRow(note, "info")),
    ],
  };
}

function menuOf({ next_steps }: IndexDetails): Row["menu"] {
  if (next_steps.includes("reindex")) return "outdatedIndex";
  return next_steps.includes("edit_config") ? "misconfigured" : "freshIndex";
}

function projectRow(project: Project): Row {
  const condition = project.running ? "indexing" : "not indexed";
  const build = { ...ACTIONS.build, arguments: [project.argument] };
  return {
    id: identityOf(project),
    label: plain(project.title),
    description: condition,
    tooltip: `${plain(project.title)} has no index.`,
    icon: CONDITION_ICONS[condition],
    menu: "project",
    target: project.argument,
    // VS Code shows a row's own buttons only under the pointer, so this one is a row.
    children: [
      ...failureRows(project, project.status.root),
      ...(project.running ? [] : [{ ...textRow(build.title, build.icon), click: build }]),
    ],
  };
}

function failureRows(owner: IndexDetails | Unbuilt, root: string): Row[] {
  const log = owner.last_failure?.log;
  const click = log ? actionForStep("open_log", { file: uriIn(root, log) }) : undefined;
  return failureLine(owner).map((line) => ({ ...textRow(line, "error"), click }));
}

function changeRow(root: string, change: NamedChange): Row {
  const isPackage = change.role === "dependency";
  return {
    id: JSON.stringify([change.role, change.path]),
    label: plain(change.name),
    description: changeLabel(change),
    tooltip: `${plain(change.path)}: ${changeLabel(change)}`,
    icon: isPackage ? "package" : CHANGE_ICONS[change.change],
    click: isPackage || change.change === "deleted" ? undefined : opening(root, change.path),
  };
}

function gapRow(root: string, { summary, count, paths }: Gap): Row {
  const files = [...new Set(paths)].map((path) => ({
    id: path,
    label: plain(path),
    tooltip: plain(path),
    icon: "file",
    click: opening(root, path),
  }));
  const unlisted = files.length > 0 ? count - files.length : 0;
  const more = unlisted > 0 ? [textRow(`and ${number(unlisted)} more`, "ellipsis")] : [];
  return { ...textRow(summary, "warning"), children: [...files, ...more], folded: true };
}

function textRow(text: string, icon: string): Row {
  return { id: JSON.stringify([icon, text]), label: prose(text), tooltip: prose(text), icon };
}

/** Text from outside the workspace is never shown, and a name that is not Unicode has no URI. */
function opening(root: string, path: string): Row["click"] {
  const outside = /^(\.\.\/|\/|[a-z]:\/)/i.test(path);
  if (outside || !path.isWellFormed()) return undefined;
  return { command: OPEN_FILE, arguments: [uriIn(root, path)] };
}
