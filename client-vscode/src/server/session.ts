// One server process and the language client that talks to it.

import { spawn, type ChildProcess } from "node:child_process";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { CHECK, STATUS, type CommandArgument, type Status } from "../protocol";
import { SECTION, serverSettings } from "../settings";
import { ask, tell } from "../ui/messages";
import { Progress } from "../ui/progress";
import { provideCodeActions } from "../ui/quickFixes";
import type { Launch } from "./launch";

const EXIT_GRACE_MS = 3000;

export class Session {
  /** Resolves once the process has ended, for any reason, with how it ended. */
  readonly ended: Promise<string>;
  private readonly process: ChildProcess;
  private readonly client: Client;
  private readonly progress = new Progress((token) => {
    this.notify(lsp.WorkDoneProgressCancelNotification.type.method, { token });
  });

  constructor(launch: Launch, log: vscode.LogOutputChannel, onStatus: (status: Status) => void) {
    log.info(`Starting ${[launch.command, ...launch.args].join(" ")}`);
    this.process = spawn(launch.command, launch.args, { cwd: launch.cwd, windowsHide: true });
    this.ended = new Promise<string>((resolve) => {
      this.process.on("error", (error) => resolve(error.message));
      this.process.on("exit", (code, signal) => resolve(signal ?? `exit code ${String(code)}`));
    }).finally(() => this.progress.dispose());

    const giveUp = () => this.process.kill("SIGKILL");
    this.client = new Client(SECTION, "scip-fresh", () => Promise.resolve(this.process), {
      documentSelector: [{ scheme: "file" }],
      diagnosticCollectionName: "scip-fresh",
      outputChannel: log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      initializationOptions: serverSettings,
      initializationFailedHandler: () => false,
      // The supervisor restarts the server, once this process has ended.
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => {
          this.killAfterGrace();
          return { action: lsp.CloseAction.DoNotRestart, message: "Disconnected.", handled: true };
        },
      },
      middleware: {
        provideCodeActions,
        handleWorkDoneProgress: (token, update, next) => {
          this.progress.update(token, update);
          // The library draws nothing without a beginning, and forgets the token at the end.
          if (update.kind === "end") next(token, update);
        },
      },
    });
    this.client.onNotification(STATUS, onStatus);
    this.client.onNotification(lsp.ShowMessageNotification.type, (news) => void tell(news));
    this.client.onRequest(lsp.ShowMessageRequest.type, ask);
    this.client.start().catch(giveUp);
  }

  /** Asks for a rescan. What it finds arrives as a status, like any other change. */
  async check(workspace: string): Promise<void> {
    await this.client.sendRequest(CHECK, { workspace });
  }

  async execute(command: string, argument: CommandArgument): Promise<void> {
    const params = { command, arguments: [argument] };
    try {
      await this.progress.asked(() =>
        this.client.sendRequest(lsp.ExecuteCommandRequest.type, params),
      );
    } catch (error) {
      this.client.error(`${command} did not finish.`, error);
      const message = "scip-fresh could not finish the command.";
      void tell({ type: lsp.MessageType.Error, message });
    }
  }

  cancel(): void {
    this.progress.cancelAll();
  }

  sendSettings(): void {
    const settings = { [SECTION]: serverSettings() };
    this.notify(lsp.DidChangeConfigurationNotification.type.method, { settings });
  }

  async stop(): Promise<void> {
    this.killAfterGrace();
    // A client that is still starting cannot shut down politely.
    await this.client.stop().catch(() => this.process.kill());
    await this.ended;
  }

  private killAfterGrace(): void {
    const timer = setTimeout(() => this.process.kill("SIGKILL"), EXIT_GRACE_MS);
    void this.ended.then(() => clearTimeout(timer));
  }

  private notify(method: string, params: object): void {
    this.client.sendNotification(method, params).catch((error: unknown) => {
      this.client.error(`Could not send ${method}.`, error);
    });
  }
}

class Client extends lsp.LanguageClient {
  /** The extension registers the commands itself, so that they exist while no server runs. */
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (method !== lsp.ExecuteCommandRequest.method) super.registerFeature(feature);
  }

  /** Trouble with the server shows in the status item and the log, never in a pop-up. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
