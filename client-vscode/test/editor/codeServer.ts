// Runs real VS Code (code-server) on loopback, with the packaged extension installed.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  watch,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { findPrograms } from "../../src/server/programs";

export interface CodeServer {
  readonly url: string;
  /** Returns the ids of the scip-fresh servers that this editor has started. */
  languageServers(): number[];
  /** Resolves once the user's settings file holds `text`. */
  settingsHold(text: string): Promise<void>;
  stop(): Promise<void>;
}

export interface EditorOptions {
  readonly settings?: object;
  readonly restricted?: boolean;
  /** Whether to hide every Python and pip on PATH from the editor. */
  readonly withoutPython?: boolean;
}

const VSIX = resolve(`scip-fresh-${process.platform}-${process.arch}.vsix`);

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "typescript.disableAutomaticTypeAcquisition": true,
};

export function which(name: string): string {
  const searchPath = process.env.PATH ?? "";
  const [program] = findPrograms(name, { searchPath, folders: [], trusted: true });
  if (!program) throw new Error(`${name} is not on PATH. See .ci/install-editors.`);
  return program;
}

export function installExtension(home: string, extensions: string): void {
  const { program, args, env } = invocation(home, extensions);
  execFileSync(program, [...args, "--install-extension", VSIX], { env, stdio: "pipe" });
}

export async function startCodeServer(
  home: string,
  extensions: string,
  { settings = {}, restricted = false, withoutPython = false }: EditorOptions,
): Promise<CodeServer> {
  const settingsFile = join(home, "data/User/settings.json");
  mkdirSync(dirname(settingsFile), { recursive: true });
  writeFileSync(settingsFile, JSON.stringify({ ...QUIET, ...settings }));
  const { program, args, env } = invocation(home, extensions);
  args.push("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy");
  if (withoutPython) env.PATH = allButPython(env.PATH, join(home, "bin"));
  if (!restricted) args.push("--disable-workspace-trust");

  // The wrapper script does not exec, so the whole process group has to be ended.
  const child = spawn(program, args, { env, detached: true });
  let errors = "";
  child.stderr.on("data", (chunk: Buffer) => (errors += chunk.toString()));
  const group = child.pid ?? NaN;
  const exited = once(child, "exit");
  const url = await new Promise<string>((found, failed) => {
    child.stdout.on("data", (chunk: Buffer) => {
      const address = /http:\/\/127\.0\.0\.1:\d+/.exec(chunk.toString());
      if (address) found(address[0]);
    });
    exited.then(
      () => failed(new Error(`code-server stopped before it listened: ${errors}`)),
      failed,
    );
  });
  return {
    url,
    languageServers: () =>
      execFileSync("pgrep", ["-g", String(group), "-f", "launch\\.py server$"])
        .toString()
        .trim()
        .split("\n")
        .map(Number),
    settingsHold: async (text) => {
      const watcher = watch(dirname(settingsFile));
      while (!readFileSync(settingsFile, "utf8").includes(text)) await once(watcher, "change");
      watcher.close();
    },
    stop: async () => {
      process.kill(-group, "SIGKILL");
      await exited;
    },
  };
}

/** Fills `folder` with a link to every other program on a PATH, and returns it. */
function allButPython(searchPath: string, folder: string): string {
  mkdirSync(folder);
  const programs = new Map<string, string>();
  for (const place of searchPath.split(delimiter).filter(existsSync).reverse()) {
    for (const name of readdirSync(place)) programs.set(name, resolve(place, name));
  }
  for (const [name, program] of programs) {
    if (!/^(py|pip)/.test(name)) symlinkSync(program, join(folder, name));
  }
  return folder;
}

function invocation(home: string, extensions: string) {
  const program = which("code-server");
  const args = ["--user-data-dir", join(home, "data"), "--extensions-dir", extensions];
  args.push("--disable-telemetry", "--disable-update-check");
  const folders = ["CONFIG", "DATA", "CACHE", "STATE"].map(
    (kind) => [`XDG_${kind}_HOME`, join(home, kind.toLowerCase() + "-home")] as const,
  );
  const env = {
    ...process.env,
    ...Object.fromEntries(folders),
    EXTENSIONS_GALLERY: "{}",
    // Without this, VS Code takes its PATH from a login shell.
    VSCODE_CLI: "1",
    // code-server needs the Node that was installed with it.
    PATH: [dirname(program), process.env.PATH].join(delimiter),
  };
  return { program, args, env };
}
