// Adapts the server's quick fixes to VS Code.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { plain } from "../presentation/text";

/** Takes documents and a command: saves the documents, then runs the command. */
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
    if (action instanceof vscode.CodeAction && action.title.endsWith("(save first)")) {
      // The unsaved file is this one, or the one that defines what a hint marks.
      const related = (action.diagnostics ?? []).flatMap((found) => found.relatedInformation ?? []);
      const uris = [document.uri, ...related.map(({ location }) => location.uri)].map(String);
      action.command = {
        title: action.title,
        command: SAVE_THEN,
        arguments: [uris, action.command],
      };
    }
  }
  return actions;
};

export async function saveThen(uris: string[], next: vscode.Command): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    const unsaved = document.isDirty && uris.includes(document.uri.toString());
    if (unsaved && !(await document.save())) return;
  }
  await vscode.commands.executeCommand(next.command, ...((next.arguments ?? []) as unknown[]));
}
