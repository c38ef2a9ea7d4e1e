// One server process and the language client that talks to it.

import { spawn, type ChildProcess } from "node:child_process";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import {
  CANCEL,
  CHECK,
  NOT_INDEXED,
  NOTICE,
  SECTION,
  STATUS,
  type CommandArgument,
  type Notice,
  type NotIndexed,
  type Status,
} from "../protocol";
import { serverSettings } from "../settings";
import { ask, tell } from "../ui/messages";
import { Progress } from "../ui/progress";
import { provideCodeActions } from "../ui/quickFixes";
import type { Launch } from "./launch";

const EXIT_GRACE_MS = 3000;

/** Takes what the server says of its own accord. */
export interface Listener {
  status(status: Status): void;
  notIndexed(files: NotIndexed): void;
}

export class Session {
  /** Resolves once the process has ended, for any reason, with how it ended. */
  readonly ended: Promise<string>;
  private readonly process: ChildProcess;
  private readonly client: Client;
  private readonly progress = new Progress(() => void this.execute(CANCEL, {}));

  constructor(launch: Launch, log: vscode.LogOutputChannel, listener: Listener) {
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
        // A workspace's own settings must not be able to say that it is trusted.
        workspace: { configuration: ({ items }) => items.map(() => ({ ...serverSettings() })) },
        handleWorkDoneProgress: (token, update, next) => {
          this.progress.update(token, update);
          // The library draws nothing without a beginning, and forgets the token at the end.
          if (update.kind === "end") next(token, update);
        },
      },
    });
    this.client.onNotification(STATUS, (status: Status) => listener.status(status));
    this.client.onNotification(NOT_INDEXED, (files: NotIndexed) => listener.notIndexed(files));
    this.client.onNotification(NOTICE, (notice: Notice) => void tell(notice));
    this.client.onRequest(lsp.ShowMessageRequest.type, ask);
    this.client.start().catch(giveUp);
  }

  /** Asks for a rescan. What it finds arrives as a status, like any other change. */
  async check(workspace: string): Promise<void> {
    await this.client.sendRequest(CHECK, { workspace });
  }

  /** Resolves when the command has finished. VS Code can wait, even for a quick fix. */
  async execute(command: string, argument: CommandArgument): Promise<void> {
    const params = { command, arguments: [{ ...argument, wait: true }] };
    try {
      await this.progress.asked(() =>
        this.client.sendRequest(lsp.ExecuteCommandRequest.type, params),
      );
    } catch (error) {
      this.client.error(`${command} did not finish.`, error);
      const message = "scip-fresh could not finish the command.";
      void tell({ severity: "error", message, steps: [], argument, file: null });
    }
  }

  sendSettings(): void {
    const settings = { [SECTION]: serverSettings() };
    this.client
      .sendNotification(lsp.DidChangeConfigurationNotification.type, { settings })
      .catch((error: unknown) => this.client.error("Could not send the settings.", error));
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
}

class Client extends lsp.LanguageClient {
  /** The extension registers the commands itself, so that they exist while no server runs. */
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (method !== lsp.ExecuteCommandRequest.method) super.registerFeature(feature);
  }

  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { [SECTION]: { notices: true } };
  }

  /** Trouble with the server shows in the status item and the log, never in a pop-up. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
