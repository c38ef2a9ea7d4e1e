// Shows the server's work-done progress, and lets the user cancel it.

import * as vscode from "vscode";
import type {
  ProgressToken,
  WorkDoneProgressBegin,
  WorkDoneProgressEnd,
  WorkDoneProgressReport,
} from "vscode-languageclient/node";
import { plain } from "../presentation/text";

type Update = WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd;

interface Task {
  report(message: string): void;
  end(): void;
}

export class Progress implements vscode.Disposable {
  private readonly tasks = new Map<ProgressToken, Task>();
  private requests = 0;

  constructor(private readonly cancel: () => void) {}

  /**
   * Work that begins while `request` runs was asked for, and gets a notification with a Cancel
   * button. Automatic work stays in the status bar.
   */
  async asked(request: () => Promise<unknown>): Promise<void> {
    this.requests += 1;
    try {
      await request();
    } finally {
      this.requests -= 1;
    }
  }

  update(token: ProgressToken, update: Update): void {
    if (update.kind === "begin") this.begin(token, update);
    const task = this.tasks.get(token);
    if (update.kind === "end") {
      task?.end();
      this.tasks.delete(token);
    } else if (update.message) {
      task?.report(plain(update.message));
    }
  }

  dispose(): void {
    for (const task of this.tasks.values()) task.end();
    this.tasks.clear();
  }

  private begin(token: ProgressToken, { title, cancellable }: WorkDoneProgressBegin): void {
    const { Notification, Window } = vscode.ProgressLocation;
    const location = this.requests > 0 ? Notification : Window;
    void vscode.window.withProgress(
      { location, title: plain(title), cancellable },
      (progress, cancellation) =>
        new Promise<void>((end) => {
          cancellation.onCancellationRequested(() => this.cancel());
          this.tasks.set(token, { report: (message) => progress.report({ message }), end });
        }),
    );
  }
}
