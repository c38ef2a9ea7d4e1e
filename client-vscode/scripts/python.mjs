// Runs the build's Python scripts, with $PYTHON, else the checkout's .venv, else Python on PATH.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";

/** Runs a script from the extension's folder and returns what it printed. */
export function python(...args) {
  const [local, onPath] =
    process.platform === "win32"
      ? ["../.venv/Scripts/python.exe", "python"]
      : ["../.venv/bin/python", "python3"];
  const interpreter = process.env.PYTHON || (existsSync(local) ? resolve(local) : onPath);
  const stdio = ["ignore", "pipe", "inherit"];
  return execFileSync(interpreter, args, { stdio, encoding: "utf8" }).replaceAll("\r\n", "\n");
}
