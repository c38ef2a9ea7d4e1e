// The extension's commands.

import * as vscode from "vscode";
import { ACTIONS } from "./presentation/actions";
import { OPEN_FILE, type Row } from "./presentation/tree";
import { CANCEL, FORGET, REINDEX, REVOKE, SECTION, STAMP, TRUST } from "./protocol";
import type { CommandArgument } from "./protocol";
import type { Supervisor } from "./server/supervisor";
import * as dialogs from "./ui/dialogs";
import { editConfiguration, openFile, saveFiles } from "./ui/files";
import { offerOnSave } from "./ui/onSaveOffer";
import { SHOW_ACTIONS } from "./ui/statusBar";
import { TitledFiles } from "./ui/titledFiles";

/** A quick fix or a button passes an argument, a menu in the view its row, the palette nothing. */
type Source = CommandArgument | Row | undefined;

export function registerCommands(
  server: Supervisor,
  log: vscode.OutputChannel,
  memory: vscode.Memento,
): vscode.ExtensionContext["subscriptions"] {
  const titledFiles = new TitledFiles();
  const execute = async (command: string, argument: CommandArgument) => {
    if (server.session) await server.session.execute(command, argument);
    else await dialogs.showActions(server.snapshot);
  };
  const reindex = async (argument: CommandArgument) => {
    if (!(await saveFiles(argument.save ?? []))) return;
    const before = server.snapshot;
    await execute(REINDEX, argument);
    void offerOnSave(server, memory, before);
  };
  const stamp = async (argument: CommandArgument) => {
    const index = await dialogs.chooseIndex(server.snapshot, argument);
    if (index && (await dialogs.confirmStamp(index))) await execute(STAMP, index.argument);
  };

  const onIndexes: Record<string, (argument: CommandArgument) => Promise<void>> = {
    [REINDEX]: reindex,
    [ACTIONS.rebuild.command]: (argument) => reindex({ ...argument, force: true }),
    [ACTIONS.build.command]: async (argument) => {
      const project = argument.name ? { argument } : await dialogs.chooseProject(server.snapshot);
      if (project) await reindex(project.argument);
    },
    [STAMP]: stamp,
    [ACTIONS.stampCommit.command]: async (argument) => {
      const commit = await dialogs.askForCommit();
      if (commit) await stamp({ ...argument, commit });
    },
    [FORGET]: async (argument) => {
      const index = await dialogs.chooseIndex(server.snapshot, argument);
      if (index && (await dialogs.confirmForget(index))) await execute(FORGET, index.argument);
    },
    [TRUST]: (argument) => execute(TRUST, argument),
    [REVOKE]: (argument) => execute(REVOKE, argument),
    [CANCEL]: () => execute(CANCEL, {}),
    [ACTIONS.editConfig.command]: async ({ workspace }) => {
      const statuses = server.snapshot.folders.flatMap(({ status }) => status ?? []);
      const status = statuses.find((each) => each.workspace === workspace) ?? statuses[0];
      if (status) await editConfiguration(status.root);
    },
  };
  const others: Record<string, (...args: never[]) => unknown> = {
    [ACTIONS.check.command]: () =>
      vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: "Checking the SCIP index" },
        () => (server.session ? server.check() : server.restart()),
      ),
    [OPEN_FILE]: openFile,
    [ACTIONS.openLog.command]: (uri: string) => titledFiles.showLog(uri),
    [ACTIONS.openNote.command]: (uri: string) => titledFiles.showNote(uri),
    [ACTIONS.showLog.command]: () => log.show(true),
    [ACTIONS.restart.command]: () => server.restart(),
    [ACTIONS.settings.command]: () =>
      vscode.commands.executeCommand("workbench.action.openSettings", SECTION),
    [SHOW_ACTIONS]: () => dialogs.showActions(server.snapshot),
  };
  const { registerCommand } = vscode.commands;
  return [
    titledFiles,
    ...Object.entries(onIndexes).map(([command, handler]) =>
      registerCommand(command, (source: Source) => handler(argumentOf(source))),
    ),
    ...Object.entries(others).map(([command, handler]) => registerCommand(command, handler)),
  ];
}

function argumentOf(source: Source): CommandArgument {
  return (source && "id" in source ? source.target : source) ?? {};
}
