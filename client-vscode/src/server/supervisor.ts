// Keeps a server running, and holds what that server has said.

import * as vscode from "vscode";
import type { ServerState, Snapshot } from "../presentation/snapshot";
import type { Status } from "../protocol";
import { localFolders, programSettings } from "../settings";
import { findLaunch, type Failure, type Installation } from "./launch";
import { Session } from "./session";

const CRASH_LIMIT = 5;
const CRASH_WINDOW_MS = 3 * 60_000;

export class Supervisor {
  /** The server that is running or starting, if there is one. */
  session?: Session;
  private state: ServerState = { phase: "starting" };
  private readonly statuses = new Map<string, Status>();
  private notIndexed = new Set<string>();
  private crashes: number[] = [];
  /** Starts and stops run one after another, so there are never two servers. */
  private queue = Promise.resolve();

  constructor(
    private readonly installation: Installation,
    private readonly log: vscode.LogOutputChannel,
    private readonly onChange: () => void,
  ) {}

  get snapshot(): Snapshot {
    const active = vscode.window.activeTextEditor?.document.uri.toString() ?? "";
    return {
      server: this.state,
      folders: localFolders().map(({ name, uri }) => ({
        name,
        status: this.statuses.get(uri.toString()),
      })),
      trusted: vscode.workspace.isTrusted,
      activeFileIsNotIndexed: this.notIndexed.has(active),
    };
  }

  /** Starts a server, in place of any that is running. */
  restart(): Promise<void> {
    this.crashes = [];
    return this.enqueue(() => this.replace());
  }

  /** Takes in a change of folders, settings or trust, which may also let a server start. */
  refresh(): Promise<void> {
    return this.enqueue(async () => {
      const open = new Set(localFolders().map(({ uri }) => uri.toString()));
      for (const uri of this.statuses.keys()) if (!open.has(uri)) this.statuses.delete(uri);
      this.onChange();
      if (this.session) this.session.sendSettings();
      else await this.replace();
    });
  }

  async check(): Promise<void> {
    const { session } = this;
    if (session) await Promise.all(localFolders().map(({ uri }) => session.check(uri.toString())));
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.retire({ phase: "starting" }));
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(step).catch((error: unknown) => {
      return this.fail({
        phase: "stopped",
        reason: `The server could not start: ${String(error)}`,
      });
    });
    return this.queue;
  }

  private async replace(): Promise<void> {
    const folders = localFolders().map(({ uri }) => uri.fsPath);
    const quietly = this.state.phase === "starting" || folders.length === 0;
    await this.retire({ phase: quietly ? "starting" : "restarting" });
    if (folders.length === 0) return;

    const searchPath = process.env.PATH ?? "";
    const surroundings = { searchPath, folders, trusted: vscode.workspace.isTrusted };
    const launch = await findLaunch(programSettings(), this.installation, surroundings, (line) =>
      this.log.info(line),
    );
    if ("reason" in launch) return this.fail(launch);

    const session = new Session(launch, this.log, {
      status: (status) => {
        if (this.session === session) this.receive(status);
      },
      notIndexed: ({ uris }) => {
        if (this.session !== session) return;
        this.notIndexed = new Set(uris);
        this.onChange();
      },
    });
    this.session = session;
    void session.ended.then((how) =>
      this.enqueue(async () => {
        if (this.session === session) await this.recover(how);
      }),
    );
  }

  private receive(status: Status): void {
    this.statuses.set(vscode.Uri.parse(status.workspace).toString(), status);
    this.state = { phase: "running" };
    this.onChange();
  }

  private recover(how: string): Promise<void> {
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_WINDOW_MS), now];
    if (this.crashes.length >= CRASH_LIMIT) {
      const reason = `The scip-fresh server keeps stopping (${how}). The log may say why.`;
      return this.fail({ phase: "stopped", reason });
    }
    this.log.warn(`The server stopped (${how}). Restarting it.`);
    return this.replace();
  }

  private fail(failure: Failure): Promise<void> {
    this.log.error(failure.reason);
    return this.retire(failure);
  }

  /** Forgets what the server said before anything else, so that no old "fresh" outlives it. */
  private async retire(state: ServerState): Promise<void> {
    const { session } = this;
    this.session = undefined;
    this.statuses.clear();
    this.notIndexed.clear();
    this.state = state;
    this.onChange();
    await session?.stop();
  }
}
