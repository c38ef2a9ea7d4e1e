// Drives the packaged extension in real VS Code. Run `npm run package` first.

import assert from "node:assert/strict";
import { join } from "node:path";
import { python } from "../../scripts/python.mjs";
import { Project } from "./project";
import { scenario } from "./scenario";
import { button } from "./workbench";

const GONE = { state: "detached" } as const;
const MARKUP = "[a](command:b) $(zap) **c**";

scenario("build, fresh, edit, stale, quick fix, fresh", async (_project, open) => {
  const { editor } = await open();
  const view = await editor.view();
  await button(view, "Build Index").waitFor();
  assert.equal(await editor.statusItem.isVisible(), false);
  await button(view, "Build Index").click();
  await editor.expectStatus("fresh");
  await button(editor.notifications("whenever you save"), "No Thanks").click();

  await editor.run("View: Focus Problems");
  await editor.open("cart.ts");
  await editor.typeAtTop("/* A cart. */");
  await editor.page.keyboard.press("Control+S");
  await editor.expectStatus("stale (1)");
  await editor.problems().locator(".codicon-info").waitFor({ state: "attached" });
  assert.match(await (await editor.tooltip()).innerText(), /src\/cart\.ts: modified.*on main/s);

  await editor.open("main.ts");
  await view.locator(".monaco-list-row", { hasText: "src/cart.tsmodified" }).click();
  await editor.expectOpen("cart.ts");
  await editor.quickFix("Re-index now");
  await editor.expectStatus("fresh");
  await editor.problems().waitFor(GONE);
  await editor.notifications().waitFor(GONE);
});

scenario("settings apply at once, and a fix can save first", async (project, open) => {
  project.stampIndex();
  const { editor } = await open();
  await editor.expectStatus("fresh");
  await editor.run("View: Focus Problems");
  await editor.open("main.ts");
  await editor.typeAtTop("/* Unsaved. */");
  const settings = { "scipFresh.diagnostics.unsavedChanges": true };
  project.write(".vscode/settings.json", JSON.stringify(settings));
  await editor.problems("unsaved_changes").waitFor();

  const statusesUntil = await editor.recordStatuses();
  await editor.quickFix("Re-index now (save first)");
  await editor.page.locator(".tab.dirty").waitFor(GONE);
  assert.ok((await statusesUntil("fresh")).includes("indexing"));
  await editor.problems().waitFor(GONE);
});

scenario("Restricted Mode reports, and runs nothing until trusted", async (project, open) => {
  project.stampIndex();
  project.write("planted", `#!/bin/sh\ntouch '${join(project.path, "marker")}'\n`, 0o755);
  const settings = { "scipFresh.pythonPath": "./planted", "scipFresh.serverPath": "./planted" };
  project.write(".vscode/settings.json", JSON.stringify(settings));
  const { editor } = await open({ restricted: true });
  await editor.expectStatus("fresh");

  await editor.run("View: Focus Problems");
  await editor.open("cart.ts");
  project.prepend("src/cart.ts", "// A cart.\n");
  await editor.expectStatus("stale (1)");
  await editor.problems().waitFor();
  const tooltip = await (await editor.tooltip()).innerText();
  assert.match(tooltip, /Restricted Mode/);
  assert.doesNotMatch(tooltip, /Re-index Now/);
  assert.equal(project.has("marker"), false);

  project.write(".vscode/settings.json", "{}");
  await editor.statusItem.click();
  await editor.pick("Manage Workspace Trust");
  await button(editor.page.locator(".workspace-trust-editor"), /^Trust/).click();
  await editor.page.locator('[id="status.workspaceTrust"]').waitFor(GONE);
  await editor.page.keyboard.press("Escape");
  await editor.run("SCIP: Re-index Now");
  await editor.expectStatus("fresh");
});

scenario(
  "a command is shown whole, then its progress, and can be cancelled",
  async (project, open) => {
    const script = `echo '${MARKUP}' # ${"a long command ".repeat(20)}ends here`;
    project.indexWith(
      "sh",
      "-c",
      `touch marker; eval "$0"; exec tail -f /dev/null`,
      script,
      "{output}",
    );
    const { editor } = await open();
    await editor.expectStatus("missing");
    await editor.statusItem.click();
    await editor.pick("Re-index Now");
    const prompt = await editor.dialog.innerText();
    assert.ok(prompt.includes("$(zap) **c**") && prompt.includes("command ends here"), prompt);
    assert.equal(project.has("marker"), false);

    await button(editor.dialog, "Run and approve").click();
    await editor.expectStatus("indexing");
    const progress = editor.notifications(/\d+ ?s.*\[a\]\s\(command:b\)/);
    await progress.waitFor();
    assert.equal(await progress.locator(".notification-list-item-message a").count(), 0);
    await button(progress, "Cancel").click();
    await editor.expectStatus("missing");

    await editor.run("SCIP: Rebuild Index");
    await progress.waitFor();
    await (await editor.tooltip()).getByText("Cancel Re-index").click();
    await editor.expectStatus("missing");
    await editor.notifications().waitFor(GONE);
  },
);

scenario("automatic re-indexing needs approval, and shows no pop-up", async (project, open) => {
  project.indexWith("sh", "-c", "echo working; exec tail -f /dev/null", "{output}");
  project.stampIndex();
  const settings = { "scipFresh.autoReindex": "onIdle", "scipFresh.autoReindexDelay": 0 };
  const { editor } = await open({ settings });
  await editor.expectStatus("fresh");
  project.prepend("src/cart.ts", "// A cart.\n");
  await editor.expectStatus("stale (1)");
  assert.match(await editor.dialog.innerText(), /re-index shop without asking.*echo working/s);
  await button(editor.dialog, "Approve").click();
  await editor.page.locator(".statusbar-item", { hasText: /Re-indexing.*working/ }).waitFor();
  assert.equal(await editor.notifications().count(), 0);
  await editor.run("SCIP: Cancel Re-index");
  await editor.expectStatus("stale (1)");

  await editor.run("SCIP: Withdraw Approval");
  await editor.notifications("Nothing is approved in shop").waitFor();
  project.prepend("src/cart.ts", "// Another.\n");
  await (await editor.view()).getByText(/waits for approval/).waitFor();
});

scenario("a failed re-index says so", async (project, open) => {
  project.indexWith("sh", "-c", "echo out of cheese; exit 1", "{output}");
  const { editor } = await open();
  await editor.expectStatus("missing");
  await editor.run("SCIP: Re-index Now");
  await button(editor.dialog, "Run and approve").click();
  const failure = editor
    .notifications("out of cheese")
    .filter({ has: editor.page.locator(".codicon-error") });
  await button(failure, "Open Indexer Log").click();
  await editor.page.locator(".tab", { hasText: "Indexer Log" }).waitFor();
  await editor.page
    .locator(".editor-instance .view-line", { hasText: /out\sof\scheese/ })
    .waitFor();
  await editor.expectStatus("re-index failed");
  assert.match(await (await editor.tooltip()).innerText(), /last run failed.*out of cheese/);
});

scenario("a stamp asks first, and odd names show as plain text", async (project, open) => {
  project.copyIndex();
  const { editor } = await open();
  await editor.expectStatus("unverified");
  await (await editor.tooltip()).getByText("Stamp Index...").click();
  await editor.dialog.waitFor();
  assert.equal(project.has(".scip-fresh"), false);
  await button(editor.dialog, "Stamp").click();
  await editor.expectStatus("fresh");

  project.write(`src/${MARKUP} www.example.com \u202e\x1b[31m.ts`, "");
  await editor.expectStatus("stale (1)");
  const shown = "src/[a]\u200a(command:b) $\u200a(zap) **c** www.example.com \ufffd[31m.ts";
  const view = await editor.view();
  assert.equal(await view.locator(".label-name", { hasText: "src/" }).textContent(), shown);
  const line = (await editor.tooltip()).locator("li");
  assert.equal(await line.innerHTML(), `${shown}: added`);
});

scenario("the worst folder shows, and a crashed server comes back", async (project, open) => {
  const other = new Project(`${project.path}-api`);
  project.stampIndex();
  other.stampIndex();
  const setFolders = (...projects: Project[]) =>
    project.write("../all.code-workspace", JSON.stringify({ folders: projects }));
  setFolders(project);
  const { editor, server } = await open({ path: join(project.path, "../all.code-workspace") });
  await editor.expectStatus("fresh");

  other.write("index.scip", "not an index");
  setFolders(project, other);
  await editor.expectStatus("broken");
  setFolders(project);
  await editor.expectStatus("fresh");

  const [pid = NaN, ...more] = server.languageServers();
  assert.deepEqual(more, []);
  const statusesUntil = await editor.recordStatuses();
  process.kill(pid, "SIGKILL");
  project.prepend("src/cart.ts", "// A cart.\n");
  assert.deepEqual(await statusesUntil("stale (1)"), ["restarting", "stale (1)"]);
  assert.equal(await editor.notifications().count(), 0);
});

scenario("with no Python or a failing server, the item says what to do", async (project, open) => {
  const configure = (settings: object) =>
    project.write(".vscode/settings.json", JSON.stringify(settings));
  project.stampIndex();
  configure({ "scipFresh.pythonPath": "false" });
  const { editor } = await open();
  await editor.expectStatus("needs Python");
  assert.match(await (await editor.tooltip()).innerText(), /scipFresh\.pythonPath.*3\.11 or later/);

  configure({ "scipFresh.serverPath": "false" });
  await editor.expectStatus("stopped");
  assert.equal(await editor.notifications().count(), 0);

  const scripts = python("-c", "import sysconfig; print(sysconfig.get_path('scripts'))").trim();
  configure({ "scipFresh.serverPath": join(scripts, "scip-fresh") });
  await editor.expectStatus("fresh");
});
