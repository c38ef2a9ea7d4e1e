// Reads the user's settings.

import * as vscode from "vscode";
import { SECTION, type Settings } from "./protocol";
import type { Programs } from "./server/launch";

/** Returns what the server is told. Only VS Code says whether the workspace is trusted. */
export function serverSettings(): Settings {
  const { diagnostics, autoReindex, autoReindexDelay } = section();
  return { diagnostics, autoReindex, autoReindexDelay, trusted: vscode.workspace.isTrusted };
}

export function programSettings(): Programs {
  const { pythonPath, serverPath } = section();
  return { pythonPath, serverPath };
}

export function affectsPrograms(change: vscode.ConfigurationChangeEvent): boolean {
  const keys = Object.keys(programSettings());
  return keys.some((key) => change.affectsConfiguration(`${SECTION}.${key}`));
}

/** Returns the workspace folders that are on a disk. */
export function localFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
}

function section(): Settings & Programs {
  // package.json gives every key a default.
  return vscode.workspace.getConfiguration().get(SECTION) as Settings & Programs;
}
