import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, test } from "node:test";
import { python } from "../../scripts/python.mjs";
import { findLaunch, type Programs } from "../../src/server/launch";

const top = mkdtempSync(join(tmpdir(), "scip-fresh-launch-"));
const at = (path: string) => join(top, path);
after(() => rmSync(top, { recursive: true }));

function program(path: string, script: string): void {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

for (const path of ["good/python3", "workspace/bin/python3", "workspace-2/python3.12"]) {
  program(path, `printf %s '${at(path)}'`);
}
program("old/python3", "echo too old >&2; exit 1");
program("silent/python3", "");
program("workspace/bin/scip-fresh", "");
mkdirSync(at("bundled"));
mkdirSync(at("links"));
mkdirSync(at("workspace/.venv"));
symlinkSync(at("workspace/bin/python3"), at("links/python3"));
symlinkSync(at("good/python3"), at("workspace/.venv/python3"));

async function launch(path: string[], programs: Partial<Programs> = {}, trusted = true) {
  const log: string[] = [];
  const found = await findLaunch(
    { pythonPath: "", serverPath: "", ...programs },
    { bundled: at("bundled"), bytecode: at("bytecode") },
    { searchPath: path.map(at).join(delimiter), folders: [at("workspace")], trusted },
    (line) => log.push(line),
  );
  return { found, log, outcome: "reason" in found ? found.phase : found.command };
}

test("the first suitable Python runs the bundle, isolated and away from the workspace", async () => {
  const { found, log } = await launch(["old", "silent", "good", "workspace-2"]);
  const args = ["-I", "-S", at("bundled/launch.py"), "server"];
  assert.deepEqual(found, { command: at("good/python3"), args, cwd: at("bundled") });
  assert.equal(log[0], `Not using ${at("old/python3")}: too old`);
});

test("the package's own Python comes first, unless it cannot run or a setting names one", async (t) => {
  const own = "bundled/python/bin/python3";
  t.after(() => rmSync(at("bundled/python"), { recursive: true }));
  program(own, `printf %s '${at(own)}'`);
  chmodSync(at(own), 0o644);
  assert.equal((await launch([])).outcome, at(own));
  assert.equal((await launch(["good"], {}, false)).outcome, at(own));
  assert.equal((await launch(["good"], { pythonPath: "python3" })).outcome, at("good/python3"));
  assert.equal((await launch(["old"], { pythonPath: "python3" })).outcome, "noPython");
  program(own, "exit 127");
  assert.equal((await launch(["good"])).outcome, at("good/python3"));
});

test("a versioned name serves where python3 is too old", async () => {
  assert.equal((await launch(["old", "workspace-2"])).outcome, at("workspace-2/python3.12"));
});

test("with no suitable Python, the reason says what to do", async () => {
  const { found } = await launch(["old"]);
  assert.match(
    "reason" in found ? found.reason : "",
    /Python 3\.11 or later.*scipFresh\.pythonPath/,
  );
});

test("a program that a setting names is never silently replaced", async () => {
  assert.equal((await launch(["good"], { pythonPath: at("old/python3") })).outcome, "noPython");
  assert.equal((await launch(["good"], { serverPath: "scip-fresh" })).outcome, "stopped");
});

test("a named server needs no Python, and may be relative to the workspace", async () => {
  const { found } = await launch([], { serverPath: "bin/scip-fresh" });
  assert.deepEqual(found, {
    command: at("workspace/bin/scip-fresh"),
    args: ["server"],
    cwd: at("bundled"),
  });
});

test("in Restricted Mode no program comes from the workspace, by any route", async () => {
  const path = ["workspace/bin", "workspace/.venv", "links", "workspace-2"];
  assert.equal((await launch(path)).outcome, at("workspace/bin/python3"));
  assert.equal((await launch(path, {}, false)).outcome, at("workspace-2/python3.12"));
  assert.equal((await launch([], { pythonPath: "bin/python3" }, false)).outcome, "noPython");
  assert.equal((await launch(path, { serverPath: "scip-fresh" }, false)).outcome, "stopped");
});

test("the launcher accepts only a Python that the bundle has a binary for", () => {
  cpSync("launcher/launch.py", at("bundled/launch.py"));
  const ask =
    "import sys, sysconfig; print(sys.executable, sysconfig.get_config_var('EXT_SUFFIX'), sep='\\n')";
  const [interpreter = "", suffix = ""] = python("-c", ask).split("\n");
  const probe = () =>
    execFileSync(interpreter, ["-I", "-S", at("bundled/launch.py"), "--probe"], { stdio: "pipe" });
  assert.throws(probe, /not built for this Python/);
  program(`bundled/lib/pydantic_core/_pydantic_core${suffix}`, "");
  assert.equal(probe().toString(), interpreter);
});
