// Offers, once in a user's life, to re-index on every save.

import * as vscode from "vscode";
import { identityOf, ownIndexesOf, type Index, type Snapshot } from "../presentation/snapshot";
import { plain } from "../presentation/text";
import { SECTION, TRUST } from "../protocol";
import type { Supervisor } from "../server/supervisor";
import { serverSettings } from "../settings";

const OFFERED = "offeredOnSave";
const ACCEPT = "Re-index on Save";

/** Makes the offer if a re-index has succeeded since `before`. Accepting is also the approval. */
export async function offerOnSave(
  server: Supervisor,
  memory: vscode.Memento,
  before: Snapshot,
): Promise<void> {
  const wasFresh = new Set(freshIndexesOf(before).map(buildOf));
  const built = freshIndexesOf(server.snapshot).filter((index) => !wasFresh.has(buildOf(index)));
  if (built.length === 0 || memory.get(OFFERED) || serverSettings().autoReindex !== "off") return;
  await memory.update(OFFERED, true);

  const titles = plain(built.map(({ title }) => title).join(", "));
  const offer =
    `Keep ${titles} fresh by re-indexing whenever you save? ` +
    "This lets scip-fresh run this workspace's indexers without asking.";
  if ((await vscode.window.showInformationMessage(offer, ACCEPT, "No Thanks")) !== ACCEPT) return;
  for (const workspace of new Set(built.map(({ status }) => status.workspace))) {
    await server.session?.execute(TRUST, { workspace, accept: "automatic" });
  }
  await vscode.workspace
    .getConfiguration(SECTION)
    .update("autoReindex", "onSave", vscode.ConfigurationTarget.Global);
}

function freshIndexesOf(snapshot: Snapshot): Index[] {
  return ownIndexesOf(snapshot).filter(({ details }) => details.state === "fresh");
}

function buildOf(index: Index): string {
  return identityOf(index) + String(index.details.indexed_at);
}
