// What the user can do, worded as buttons. The server sends next steps as data, never as advice.

import { CANCEL, FORGET, REINDEX, REVOKE, STAMP, TRUST, type Notice } from "../protocol";
import { isBusy, ownIndexesOf, projectsOf, type Snapshot } from "./snapshot";
import { uriIn } from "./text";

export interface Action {
  readonly title: string;
  readonly icon: string;
  readonly command: string;
  readonly arguments?: readonly unknown[];
  /** Left out of the tooltip, to keep it short. */
  readonly rare?: true;
}

export const ACTIONS = {
  reindex: { title: "Re-index Now", icon: "sync", command: REINDEX },
  build: { title: "Build Index", icon: "add", command: "scipFresh.build" },
  rebuild: { title: "Rebuild Index", icon: "tools", command: "scipFresh.rebuild" },
  cancel: { title: "Cancel Re-index", icon: "debug-stop", command: CANCEL },
  stamp: { title: "Stamp Index...", icon: "verified", command: STAMP },
  stampCommit: {
    title: "Name Its Commit...",
    icon: "git-commit",
    command: "scipFresh.stampCommit",
  },
  forget: { title: "Forget Index...", icon: "trash", command: FORGET },
  approve: { title: "Approve Workspace Commands...", icon: "shield", command: TRUST },
  revoke: { title: "Withdraw Approval", icon: "circle-slash", command: REVOKE },
  editConfig: { title: "Edit Configuration", icon: "edit", command: "scipFresh.editConfig" },
  openLog: { title: "Open Indexer Log", icon: "output", command: "scipFresh.openLog" },
  openNote: { title: "Show Details", icon: "book", command: "scipFresh.openNote" },
  check: { title: "Check Now", icon: "refresh", command: "scipFresh.check" },
  showLog: { title: "Show Log", icon: "output", command: "scipFresh.showLog" },
  restart: { title: "Restart Server", icon: "debug-restart", command: "scipFresh.restart" },
  settings: { title: "Open Settings", icon: "gear", command: "scipFresh.openSettings" },
  trust: { title: "Manage Workspace Trust", icon: "shield", command: "workbench.trust.manage" },
} as const satisfies Record<string, Action>;

const NOT_APPROVED = "index_health.automatic_not_approved";

/** Returns the button for one of the server's next steps, unless no editor can take that step. */
export function actionForStep(
  step: Notice["steps"][number],
  { argument, file }: Pick<Partial<Notice>, "argument" | "file">,
): Action | undefined {
  const on = (action: Action, more = {}) => ({ ...action, arguments: [{ ...argument, ...more }] });
  switch (step) {
    case "reindex":
      return on(ACTIONS.reindex, { force: false });
    case "stamp":
      return on(ACTIONS.stamp);
    case "stamp_commit":
      return on(ACTIONS.stampCommit);
    case "stamp_anyway":
      return on({ ...ACTIONS.stamp, title: "Stamp Anyway..." }, { force: true });
    case "forget":
      return on(ACTIONS.forget);
    case "trust":
      return on(ACTIONS.approve);
    case "edit_config":
      return on(ACTIONS.editConfig);
    case "save":
      return on({ ...ACTIONS.reindex, title: "Save and Re-index" });
    case "skip_saving":
      return on({ ...ACTIONS.reindex, title: "Re-index Without Saving" }, { save: [] });
    case "open_log":
      return { ...ACTIONS.openLog, arguments: [file] };
    case "open_note":
      return { ...ACTIONS.openNote, arguments: [file] };
    case "run_tool":
      return undefined;
  }
}

/** Returns a notice's buttons. An error with no step of its own leads to the server's log. */
export function actionsForNotice(notice: Notice): Action[] {
  const actions = notice.steps.flatMap((step) => actionForStep(step, notice) ?? []);
  return actions.length === 0 && notice.severity === "error" ? [ACTIONS.showLog] : actions;
}

/** Returns the actions of the status item that can help now, the likeliest first. */
export function actionsFor(snapshot: Snapshot): Action[] {
  const { check, showLog, restart, settings } = ACTIONS;
  if (snapshot.server.phase !== "running") return [restart, settings, showLog];
  return [...indexActions(snapshot), check, showLog, ...[restart, settings].map(rarely)];
}

function indexActions(snapshot: Snapshot): Action[] {
  if (!snapshot.trusted) return [ACTIONS.trust];
  if (isBusy(snapshot)) return [ACTIONS.cancel];
  const indexes = ownIndexesOf(snapshot);
  const projects = projectsOf(snapshot);
  const steps = indexes.flatMap(({ details, argument }) =>
    // One re-index serves every index, so it names none.
    details.next_steps.flatMap(
      (step) => actionForStep(step, step === "reindex" ? {} : { argument }) ?? [],
    ),
  );
  const logs = [...indexes.map(({ details, status }) => ({ ...details, status })), ...projects]
    .flatMap(({ last_failure, status }) =>
      last_failure?.log ? [uriIn(status.root, last_failure.log)] : [],
    )
    .flatMap((file) => actionForStep("open_log", { file }) ?? []);
  const waiting = snapshot.folders.some(({ status }) =>
    status?.report.warnings.includes(NOT_APPROVED),
  );
  const canRebuild = indexes.some(({ details }) => !details.next_steps.includes("edit_config"));
  return firstOfEachTitle([
    ...(waiting ? [ACTIONS.approve] : []),
    ...steps,
    ...(projects.length > 0 ? [ACTIONS.build] : []),
    ...logs,
    ...(canRebuild ? [ACTIONS.rebuild] : []),
    ...[ACTIONS.approve, ACTIONS.revoke].map(rarely),
  ]);
}

function rarely(action: Action): Action {
  return { ...action, rare: true };
}

function firstOfEachTitle(actions: Action[]): Action[] {
  return actions.filter(({ title }, at) => actions.findIndex((a) => a.title === title) === at);
}
