// Compiles the tests in test/<suite> and runs them. Further arguments go to `node --test`.

import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import process from "node:process";
import { build } from "esbuild";

const [suite, ...options] = process.argv.slice(2);
const outdir = `build/test/${suite}`;
rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: [`test/${suite}/*.test.ts`],
  outdir,
  bundle: true,
  packages: "external",
  platform: "node",
  sourcemap: "inline",
});

const files = readdirSync(outdir).map((name) => `${outdir}/${name}`);
const flags = ["--enable-source-maps", "--test", "--test-concurrency=1", "--test-reporter=spec"];
const run = spawnSync(process.execPath, [...flags, ...options, ...files], { stdio: "inherit" });
process.exitCode = run.status ?? 1;
