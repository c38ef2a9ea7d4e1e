// Shows scip-fresh's own files read-only, in tabs that say what they are.

import * as vscode from "vscode";

const SCHEME = "scip-fresh";
/** A log can be larger than VS Code will show, and its end matters most. */
const MOST_BYTES_SHOWN = 8 << 20;

export class TitledFiles implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(
    SCHEME,
    this,
  );

  async showLog(file: string): Promise<void> {
    await vscode.window.showTextDocument(this.titled(file, "Indexer Log"));
    await vscode.commands.executeCommand("cursorBottom");
  }

  async showNote(file: string): Promise<void> {
    const note = this.titled(file, "No Indexer Fits.md");
    await vscode.commands.executeCommand("markdown.showPreview", note);
  }

  async provideTextDocumentContent({ query }: vscode.Uri): Promise<string> {
    const bytes = await vscode.workspace.fs.readFile(vscode.Uri.parse(query));
    return new TextDecoder().decode(bytes.subarray(-MOST_BYTES_SHOWN));
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }

  private titled(file: string, title: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title}`, query: file });
    this.changed.fire(uri); // A later run may have written the file again.
    return uri;
  }
}
