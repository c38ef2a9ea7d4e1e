// Adapts the server's quick fixes to VS Code.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { plain } from "../presentation/text";

/** Takes a document and a command: saves the one, then runs the other. */
export const SAVE_THEN = "scipFresh.saveThen";

export const provideCodeActions: Middleware["provideCodeActions"] = async (
  document,
  range,
  context,
  token,
  next,
) => {
  // VS Code asks at each move of the cursor, and every fix belongs to one of our diagnostics.
  if (!context.diagnostics.some(({ source }) => source === "scip-fresh")) return [];
  const actions = await next(document, range, context, token);
  for (const action of actions ?? []) {
    action.title = plain(action.title);
    if (action instanceof vscode.CodeAction && action.diagnostics?.some(isUnsaved)) {
      const saveFirst = [document.uri, action.command];
      action.command = { title: action.title, command: SAVE_THEN, arguments: saveFirst };
    }
  }
  return actions;
};

export async function saveThen(document: vscode.Uri, next: vscode.Command): Promise<void> {
  if (!(await vscode.workspace.save(document))) return;
  await vscode.commands.executeCommand(next.command, ...((next.arguments ?? []) as unknown[]));
}

function isUnsaved({ code }: vscode.Diagnostic): boolean {
  return (typeof code === "object" ? code.value : code) === "unsaved_changes";
}
