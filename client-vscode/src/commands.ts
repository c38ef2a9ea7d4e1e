// The extension's commands.

import * as vscode from "vscode";
import { ACTIONS, actionsFor } from "./presentation/actions";
import { buildableIndexesOf, type Snapshot } from "./presentation/snapshot";
import { plain } from "./presentation/text";
import type { Row } from "./presentation/tree";
import { REINDEX, STAMP, TRUST, type CommandArgument } from "./protocol";
import type { Supervisor } from "./server/supervisor";
import { SECTION } from "./settings";
import { SAVE_THEN, saveThen } from "./ui/quickFixes";
import { SHOW_ACTIONS } from "./ui/statusBar";

/** A quick fix passes an argument, a menu in the view passes its row, the palette nothing. */
type Source = CommandArgument | Row | undefined;

export function registerCommands(
  server: Supervisor,
  log: vscode.OutputChannel,
): vscode.Disposable[] {
  const execute = async (command: string, argument: CommandArgument) => {
    if (server.session) await server.session.execute(command, argument);
    else await showActions(server.snapshot);
  };
  const handlers: Record<string, (...args: never[]) => unknown> = {
    [REINDEX]: (source: Source) => execute(REINDEX, argumentOf(source)),
    [TRUST]: (source: Source) => execute(TRUST, argumentOf(source)),
    [STAMP]: async (source: Source) => {
      const given = argumentOf(source);
      const argument = given.name ? given : await chooseIndex(server.snapshot);
      if (argument && (await confirmStamp(argument))) await execute(STAMP, argument);
    },
    [ACTIONS.rebuild.command]: (source: Source) =>
      execute(REINDEX, { ...argumentOf(source), force: true }),
    [ACTIONS.cancel.command]: () => server.session?.cancel(),
    [ACTIONS.check.command]: () =>
      vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: "Checking the SCIP index" },
        () => (server.session ? server.check() : server.restart()),
      ),
    [ACTIONS.showLog.command]: () => log.show(true),
    [ACTIONS.restart.command]: () => server.restart(),
    [ACTIONS.settings.command]: () =>
      vscode.commands.executeCommand("workbench.action.openSettings", SECTION),
    [SHOW_ACTIONS]: () => showActions(server.snapshot),
    [SAVE_THEN]: saveThen,
  };
  return Object.entries(handlers).map(([command, handler]) =>
    vscode.commands.registerCommand(command, handler),
  );
}

function argumentOf(source: Source): CommandArgument {
  return (source && "id" in source ? source.target : source) ?? {};
}

async function showActions(snapshot: Snapshot): Promise<void> {
  const items = actionsFor(snapshot).map(({ icon, title, command }) => ({
    label: `$(${icon}) ${title}`,
    command,
  }));
  const placeHolder = "reason" in snapshot.server ? plain(snapshot.server.reason) : "SCIP index";
  const chosen = await vscode.window.showQuickPick(items, { placeHolder });
  if (chosen) await vscode.commands.executeCommand(chosen.command);
}

async function chooseIndex(snapshot: Snapshot): Promise<CommandArgument | undefined> {
  const items = buildableIndexesOf(snapshot).map(({ name, title, details, status }) => ({
    label: plain(title),
    description: plain(details.summary),
    argument: { workspace: status.workspace, name },
  }));
  if (items.length <= 1) return items[0]?.argument ?? {};
  return (await vscode.window.showQuickPick(items, { placeHolder: "Index to stamp" }))?.argument;
}

async function confirmStamp({ name }: CommandArgument): Promise<boolean> {
  const index = name ? `the index "${plain(name)}"` : "the index";
  const detail =
    "A stamp rests on your word: the index will be called fresh until these files change. " +
    "If you are not sure, re-index instead.";
  const question = `Was ${index} built from the files exactly as they are now?`;
  const answer = await vscode.window.showWarningMessage(question, { modal: true, detail }, "Stamp");
  return answer !== undefined;
}
