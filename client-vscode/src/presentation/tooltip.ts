// The status item's tooltip, as Markdown with theme icons.

import { actionsFor } from "./actions";
import type { Index, Snapshot } from "./snapshot";
import { markdown } from "./text";
import { changeLabel, moreChanges, provenance, STATE_ICONS } from "./wording";

const INDEXES_SHOWN = 4;
const CHANGES_SHOWN = 5;
const RESTRICTED = "Restricted Mode: re-indexing is off until you trust this workspace.";

/** `indexes` come in the order to show them: a tooltip has room for only the first few. */
export function tooltip(snapshot: Snapshot, indexes: Index[], now: number): string {
  const hidden = indexes.length - INDEXES_SHOWN;
  const links = actionsFor(snapshot)
    .filter(({ rare }) => !rare)
    .map(({ title, command }) => `[${title}](command:${command} "${title}")`);
  return [
    ...("reason" in snapshot.server ? [markdown(snapshot.server.reason)] : []),
    ...indexes.slice(0, INDEXES_SHOWN).map((index) => section(index, now)),
    ...(hidden > 0 ? [`${hidden} more in the SCIP Index view`] : []),
    ...(snapshot.trusted ? [] : [RESTRICTED]),
    links.join(" · "),
  ].join("\n\n---\n\n");
}

function section(index: Index, now: number): string {
  const { details } = index;
  const changes = details.changes.slice(0, CHANGES_SHOWN);
  const files = [
    ...changes.map((change) => `${markdown(change.path)}: ${changeLabel(change)}`),
    ...moreChanges(details, changes.length),
  ];
  return [
    `$(${STATE_ICONS[details.state]}) **${markdown(index.title)}: ${details.state}**`,
    markdown(details.summary),
    files.map((line) => `- ${line}`).join("\n"),
    provenance(index, now).map(markdown).join("  \n"),
    ...details.notes.map(markdown),
  ]
    .filter(Boolean)
    .join("\n\n");
}
