// Draws the SCIP Index view.

import * as vscode from "vscode";
import { isBusy, type Snapshot } from "../presentation/snapshot";
import { tree, welcome, type Row } from "../presentation/tree";

export class IndexView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private rows: Row[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("scipFresh.indexes", {
    treeDataProvider: this,
  });

  draw(snapshot: Snapshot, now: number): void {
    void vscode.commands.executeCommand("setContext", "scipFresh.view", welcome(snapshot));
    void vscode.commands.executeCommand("setContext", "scipFresh.busy", isBusy(snapshot));
    const rows = tree(snapshot, now);
    if (JSON.stringify(rows) === JSON.stringify(this.rows)) return;
    this.rows = rows;
    this.changed.fire();
  }

  getChildren(row?: Row): Row[] {
    if (!row) return this.rows;
    return (row.children ?? []).map((child) => ({ ...child, id: row.id + child.id }));
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const state = !row.children?.length ? None : row.folded ? Collapsed : Expanded;
    const item = new vscode.TreeItem(row.label, state);
    // VS Code keeps a known row folded when it gains children, so that makes it a new row.
    item.id = `${state}${row.id}`;
    item.description = row.description;
    item.tooltip = row.tooltip;
    item.iconPath = new vscode.ThemeIcon(row.icon);
    item.contextValue = row.menu;
    if (row.click) {
      const { command, arguments: given = [] } = row.click;
      item.command = { title: row.label, command, arguments: [...given] };
    }
    return item;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}
