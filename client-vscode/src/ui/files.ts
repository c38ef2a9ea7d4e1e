// Opens and saves the files that an action is about.

import * as vscode from "vscode";
import { uriIn } from "../presentation/text";

const NEW_CONFIGURATION = new vscode.SnippetString(
  '[[index]]\ncommand = ["${1:your-indexer}", "--output", "{output}"]\ninputs = ["*.${2:ext}"]\n',
);

export async function openFile(uri: string): Promise<void> {
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(uri));
}

/** Opens a workspace's configuration, or an unsaved start of one. */
export async function editConfiguration(root: string): Promise<void> {
  const file = vscode.Uri.parse(uriIn(root, "scip-fresh.toml"));
  try {
    await vscode.workspace.fs.stat(file);
  } catch {
    const editor = await vscode.window.showTextDocument(file.with({ scheme: "untitled" }));
    if (!editor.document.getText()) await editor.insertSnippet(NEW_CONFIGURATION);
    return;
  }
  await vscode.window.showTextDocument(file);
}

/** Returns whether all of these files are now saved. */
export async function saveFiles(uris: readonly string[]): Promise<boolean> {
  const wanted = new Set(uris.map((uri) => vscode.Uri.parse(uri).toString()));
  for (const document of vscode.workspace.textDocuments) {
    const isUnsaved = document.isDirty && wanted.has(document.uri.toString());
    if (isUnsaved && !(await document.save())) return false;
  }
  return true;
}
