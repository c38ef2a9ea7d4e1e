// Gives each test a project and an editor of its own. They share one browser and one install.

import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium, type Browser } from "playwright-core";
import {
  installExtension,
  startCodeServer,
  which,
  type CodeServer,
  type EditorOptions,
} from "./codeServer";
import { Project } from "./project";
import { Workbench } from "./workbench";

interface Options extends EditorOptions {
  /** A folder or a .code-workspace file; by default, the project. */
  readonly path?: string;
}

type Open = (options?: Options) => Promise<{ editor: Workbench; server: CodeServer }>;

const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

const top = realpathSync(mkdtempSync(join(tmpdir(), "scip-fresh-editor-")));
const extensions = join(top, "extensions");
let browser: Browser | undefined;

before(() => installExtension(top, extensions));

after(async () => {
  await browser?.close();
  rmSync(top, { recursive: true, force: true, maxRetries: 5 });
});

export function scenario(
  name: string,
  body: (project: Project, open: Open) => Promise<void>,
): void {
  test(name, { timeout: 300_000 }, async (context) => {
    browser ??= await chromium.launch({ executablePath: which("chromium"), args: OFFLINE });
    const page = await browser.newPage({ viewport: { width: 1100, height: 680 } });
    page.setDefaultTimeout(60_000);
    context.after(() => page.close());
    const home = mkdtempSync(join(top, "test-"));
    const project = new Project(join(home, "shop"));
    try {
      await body(project, async ({ path = project.path, ...options } = {}) => {
        const server = await startCodeServer(home, extensions, options);
        context.after(() => server.stop());
        const kind = path.endsWith(".code-workspace") ? "workspace" : "folder";
        await page.goto(`${server.url}/?${kind}=${encodeURIComponent(path)}`);
        await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
        return { editor: new Workbench(page), server };
      });
    } catch (error) {
      await page.screenshot({ path: `build/failures/${name.replace(/\W+/g, "-")}.png` });
      throw error;
    }
  });
}
