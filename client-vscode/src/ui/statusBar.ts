// Draws the status item.

import * as vscode from "vscode";
import { ACTIONS } from "../presentation/actions";
import type { Snapshot } from "../presentation/snapshot";
import { statusItem } from "../presentation/statusItem";

export const SHOW_ACTIONS = "scipFresh.showActions";

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );

  constructor() {
    this.item.name = "SCIP Index";
    this.item.command = SHOW_ACTIONS;
  }

  draw(snapshot: Snapshot, now: number): void {
    const shown = statusItem(snapshot, now);
    if (!shown) {
      this.item.hide();
      return;
    }
    const tooltip = new vscode.MarkdownString(shown.tooltip, true);
    tooltip.isTrusted = { enabledCommands: Object.values(ACTIONS).map(({ command }) => command) };
    this.item.text = `$(${shown.icon}) ${shown.label}`;
    this.item.accessibilityInformation = { label: shown.label, role: "button" };
    this.item.tooltip = tooltip;
    this.item.backgroundColor = shown.alarming
      ? new vscode.ThemeColor("statusBarItem.errorBackground")
      : undefined;
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
