// A git repository made from the TypeScript sample, and the ways a test changes it.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { python } from "../../scripts/python.mjs";

export class Project {
  constructor(readonly path: string) {
    cpSync("../tests/samples/typescript", path, { recursive: true });
    rmSync(join(path, "index.scip"));
    this.git("init", "--initial-branch=main");
    this.commit();
  }

  has(file: string): boolean {
    return existsSync(join(this.path, file));
  }

  write(file: string, text: string, mode?: number): void {
    mkdirSync(dirname(join(this.path, file)), { recursive: true });
    writeFileSync(join(this.path, file), text, { mode });
  }

  prepend(file: string, text: string): void {
    this.write(file, text + readFileSync(join(this.path, file), "utf8"));
  }

  /** Configures the index to be built by `command`. */
  indexWith(...command: string[]): void {
    const keys = [`name = "scip"`, `path = "index.scip"`, `inputs = ["*.ts"]`];
    const table = ["[[index]]", ...keys, `command = ${JSON.stringify(command)}`];
    this.write("scip-fresh.toml", table.join("\n"));
  }

  /** Puts the sample's index in place, with no stamp. */
  copyIndex(): void {
    cpSync("../tests/samples/typescript/index.scip", join(this.path, "index.scip"));
  }

  /** Puts the sample's index in place, fresh, without running an indexer. */
  stampIndex(): void {
    this.copyIndex();
    python("-m", "scip_fresh", "-C", this.path, "stamp");
  }

  commit(): void {
    this.git("add", "--all");
    this.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Change");
  }

  private git(...args: string[]): void {
    const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null" };
    execFileSync("git", args, { cwd: this.path, env, stdio: "pipe" });
  }
}
