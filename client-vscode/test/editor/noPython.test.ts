// The packaged extension on a machine that has no Python, and with one that a setting names.

import assert from "node:assert/strict";
import { cpSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { python } from "../../scripts/python.mjs";
import type { CodeServer } from "./codeServer";
import { scenario } from "./scenario";
import { button } from "./workbench";

function interpreterOf(server: CodeServer): string {
  return readlinkSync(`/proc/${String(server.languageServers()[0])}/exe`);
}

scenario("with no Python on PATH, even a Python project is indexed", async (project, open) => {
  for (const name of ["src", "package.json", "tsconfig.json"]) {
    rmSync(join(project.path, name), { recursive: true });
  }
  const filter = (file: string) => !file.endsWith(".scip");
  cpSync("../tests/samples/python", project.path, { recursive: true, filter });
  project.commit();
  const { editor, server } = await open({ withoutPython: true });
  await button(await editor.view(), "Build Index").click();
  await editor.expectStatus("fresh");
  assert.match(interpreterOf(server), /\/extensions\/.*\/bundled\/python\/bin\/python3$/);

  project.prepend("shop/cart.py", "# More.\n");
  await editor.expectStatus("stale (1)");
  await editor.run("SCIP: Re-index Now");
  await editor.expectStatus("fresh");
});

scenario("the Python that a setting names runs the bundled server", async (project, open) => {
  project.stampIndex();
  const named = python("-c", "import sys; print(sys.executable)").trim();
  const settings = { "scipFresh.pythonPath": named };
  const { editor, server } = await open({ settings, withoutPython: true });
  await editor.expectStatus("fresh");
  assert.equal(interpreterOf(server), realpathSync(named));
});
