// Whatever stands between a user and a fresh index, a button in the editor deals with it.

import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scenario } from "./scenario";
import { button } from "./workbench";

scenario("one click keeps the index fresh, and never shows it stale", async (project, open) => {
  project.stampIndex();
  const { editor, server } = await open();
  await editor.expectStatus("fresh");
  await editor.run("SCIP: Re-index Now");
  await editor.notifications("shop (TypeScript) is up to date").waitFor();

  await editor.open("cart.ts");
  await editor.typeAtTop("/* Unsaved. */");
  await editor.run("SCIP: Re-index Now");
  await button(editor.notifications("Save src/cart.ts"), "Save and Re-index").click();
  await button(editor.notifications("whenever you save"), "Re-index on Save").click();
  await server.settingsHold("onSave");

  await editor.open("main.ts");
  await editor.typeAtTop("/* Saved. */");
  const statusesUntil = await editor.recordStatuses();
  await editor.page.keyboard.press("Control+S");
  assert.deepEqual(await statusesUntil("fresh"), ["indexing", "fresh"]);
  assert.equal(await editor.dialog.count(), 0);
});

scenario("a project that arrives later is not vouched for, and builds", async (project, open) => {
  const top = join(project.path, "../mono");
  cpSync(project.path, join(top, "web"), { recursive: true });
  rmSync(join(top, "web/.git"), { recursive: true });
  const { editor } = await open({ path: top });
  const view = await editor.view();
  await button(view, "Build Index").click();
  await editor.expectStatus("fresh");

  project.write("../mono/api/tsconfig.json", "{}");
  project.write("../mono/api/package.json", '{ "name": "api", "version": "1.0.0" }');
  project.write("../mono/api/routes.ts", "export const routes = [];\n");
  await view.getByText("api (TypeScript)").waitFor();
  await editor.open("routes.ts");
  await editor.expectStatus("not indexed");
  await view.locator(".monaco-list-row", { hasText: "Build Index" }).click();
  await editor.expectStatus("fresh");
});

scenario("a refused stamp and a typo each lead to their next step", async (project, open) => {
  project.copyIndex();
  project.prepend("src/cart.ts", "// A cart.\n");
  const { editor } = await open();
  await editor.expectStatus("stale (1)");
  await editor.run("SCIP: Stamp Index as Up to Date");
  await button(editor.dialog, "Stamp").click();
  await button(editor.notifications("was not built from"), "Name Its Commit").click();
  await editor.page.locator(".quick-input-box input").press("Enter");
  await button(editor.dialog, "Stamp").click();
  await (await editor.view()).getByText(/adopted/).waitFor();

  project.write("scip-fresh.toml", '[[index]]\nname = "shop"\ntiemout = 5\n');
  await editor.expectStatus("broken");
  await (await editor.tooltip()).getByText("Edit Configuration").click();
  await editor.expectOpen("scip-fresh.toml");
  await editor.run("View: Focus Problems");
  await editor.problems(/tiemout.*Ln 3/).waitFor();
});

scenario("where no indexer fits, a button starts the configuration", async (project, open) => {
  project.write("../ledger/main.cob", "");
  const { editor } = await open({ path: join(project.path, "../ledger") });
  const view = await editor.view();
  const notice = editor.notifications("No indexer fits");
  await button(view, "Build Index").click();
  await button(notice, "Show Details").click();
  await editor.page.locator(".tab", { hasText: "No Indexer Fits" }).waitFor();
  const preview = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await preview.getByText("What was looked for").waitFor();
  await button(view, "Build Index").click();
  await button(notice, "Edit Configuration").click();
  await editor.page.locator(".editor-instance .view-line", { hasText: "your-indexer" }).waitFor();
});
