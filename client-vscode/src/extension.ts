// Connects the server, the status item, the view and the commands.

import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { SECTION } from "./protocol";
import { Supervisor } from "./server/supervisor";
import { affectsPrograms } from "./settings";
import { IndexView } from "./ui/indexView";
import { StatusBar } from "./ui/statusBar";

// Ages are shown to the minute.
const REDRAW_MS = 60_000;

let supervisor: Supervisor | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("scip-fresh", { log: true });
  const surfaces = [new StatusBar(), new IndexView()];
  const installation = {
    bundled: context.asAbsolutePath("bundled"),
    bytecode: vscode.Uri.joinPath(context.globalStorageUri, "bytecode").fsPath,
  };
  const draw = () => {
    for (const surface of surfaces) surface.draw(server.snapshot, Date.now());
  };
  const server = new Supervisor(installation, log, draw);
  const clock = setInterval(draw, REDRAW_MS);
  supervisor = server;

  context.subscriptions.push(
    log,
    ...surfaces,
    ...registerCommands(server, log, context.globalState),
    { dispose: () => clearInterval(clock) },
    vscode.window.onDidChangeActiveTextEditor(draw),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.refresh()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.refresh()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (affectsPrograms(change)) await server.restart();
      else if (change.affectsConfiguration(SECTION)) await server.refresh();
    }),
    onFocusGained(() => {
      server.check().catch((error: unknown) => log.warn(`Could not check: ${String(error)}`));
    }),
  );
  void server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return supervisor?.stop();
}

/** The window's state also changes when the user merely stops or starts typing. */
function onFocusGained(listener: () => void): vscode.Disposable {
  let wasFocused = vscode.window.state.focused;
  return vscode.window.onDidChangeWindowState(({ focused }) => {
    if (focused && !wasFocused) listener();
    wasFocused = focused;
  });
}
