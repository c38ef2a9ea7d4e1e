// Works out the command that starts the server.

import { execFile } from "node:child_process";
import { chmodSync, constants, existsSync } from "node:fs";
import * as path from "node:path";
import type { ServerState } from "../presentation/snapshot";
import { findPrograms, isAccessible, type Surroundings } from "./programs";

export interface Programs {
  readonly pythonPath: string;
  readonly serverPath: string;
}

export interface Installation {
  /** The folder that holds launch.py, the server and, in most packages, a Python. */
  readonly bundled: string;
  /** A writable folder for bytecode, used if that one is read-only. */
  readonly bytecode: string;
}

export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  /** Never the workspace, whose files would steer a version manager's shim. */
  readonly cwd: string;
}

export type Failure = Extract<ServerState, { reason: string }>;

// Python reads nothing from the environment, the current folder or site-packages.
const ISOLATED = ["-I", "-S"];
const VERSIONED = ["3.15", "3.14", "3.13", "3.12", "3.11"].map((version) => `python${version}`);
const PYTHON_NAMES = ["python3", "python", ...(process.platform === "win32" ? ["py"] : VERSIONED)];
const OWN_PYTHON = process.platform === "win32" ? "python.exe" : "bin/python3";
const PROBE_TIMEOUT_MS = 20_000;

export async function findLaunch(
  { pythonPath, serverPath }: Programs,
  { bundled, bytecode }: Installation,
  surroundings: Surroundings,
  log: (line: string) => void,
): Promise<Launch | Failure> {
  const where = surroundings.trusted ? "" : " outside this untrusted workspace";
  if (serverPath) {
    const [command] = findPrograms(serverPath, surroundings);
    if (command) return { command, args: ["server"], cwd: bundled };
    const reason = `scipFresh.serverPath names "${serverPath}", but there is no such program${where}.`;
    return { phase: "stopped", reason };
  }

  const launcher = path.join(bundled, "launch.py");
  for (const python of candidates(pythonPath, bundled, surroundings, log)) {
    const { output, refusal } = await probe(python, launcher);
    if (refusal === undefined) {
      // Without a place for bytecode, every start would compile the server again.
      const cache = isAccessible(bundled, constants.W_OK) ? [] : [`-Xpycache_prefix=${bytecode}`];
      return { command: output, args: [...ISOLATED, ...cache, launcher, "server"], cwd: bundled };
    }
    log(`Not using ${python}: ${refusal}`);
  }
  const reason = pythonPath
    ? `scipFresh.pythonPath names "${pythonPath}", which is not a usable Python 3.11 or later` +
      `${where}. Correct that setting, or clear it.`
    : "This package of scip-fresh has no Python that runs on this machine, and there is no " +
      `Python 3.11 or later on PATH${where}. Install one and restart the server, or name one in ` +
      "the setting scipFresh.pythonPath.";
  return { phase: "noPython", reason };
}

/** Yields the Pythons to try. PATH serves systems, such as NixOS, that cannot run our own. */
function* candidates(
  pythonPath: string,
  bundled: string,
  surroundings: Surroundings,
  log: (line: string) => void,
): Generator<string> {
  const own = path.join(bundled, "python", OWN_PYTHON);
  if (!pythonPath && existsSync(own)) {
    try {
      // Some ways of unpacking a .vsix drop the permission to run a file.
      if (!isAccessible(own, constants.X_OK)) chmodSync(own, 0o755);
    } catch (error) {
      log(`Could not make ${own} executable: ${String(error)}`);
    }
    yield own;
  }
  for (const name of pythonPath ? [pythonPath] : PYTHON_NAMES) {
    yield* findPrograms(name, surroundings);
  }
}

/** Asks the launcher whether `python` can run the server. It answers with the real interpreter. */
function probe(python: string, launcher: string): Promise<{ output: string; refusal?: string }> {
  const options = { cwd: path.dirname(launcher), timeout: PROBE_TIMEOUT_MS, windowsHide: true };
  return new Promise((resolve) => {
    execFile(python, [...ISOLATED, launcher, "--probe"], options, (error, output, errors) => {
      const usable = !error && path.isAbsolute(output);
      const refusal = errors.trim() || (error?.message ?? "it is not Python");
      resolve(usable ? { output } : { output, refusal });
    });
  });
}
