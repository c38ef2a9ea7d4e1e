// The status item's tooltip, as Markdown with theme icons.

import { actionsFor, type Action } from "./actions";
import { projectsOf, type Index, type Project, type Snapshot } from "./snapshot";
import { markdown, markdownProse, uriPart } from "./text";
import {
  changeLabel,
  changesOf,
  CONDITION_ICONS,
  conditionOf,
  coverageLine,
  failureLine,
  gapsOf,
  moreChanges,
  provenance,
  type Condition,
} from "./wording";

const SECTIONS_SHOWN = 4;
const LINES_SHOWN = 5;
const RESTRICTED = "Restricted Mode: re-indexing is off until you trust this workspace.";
const NOT_INDEXED = "No index has the open file, so jumps from it and to it do not work.";

/** `indexes` come in the order to show them: a tooltip has room for only the first few. */
export function tooltip(snapshot: Snapshot, indexes: Index[], now: number): string {
  const firstFresh = indexes.findIndex(({ details }) => details.state === "fresh");
  const sections = indexes.map((index) => indexSection(index, now));
  const projects = projectsOf(snapshot).map(projectSection);
  sections.splice(firstFresh < 0 ? sections.length : firstFresh, 0, ...projects);
  const hidden = sections.length - SECTIONS_SHOWN;
  const links = actionsFor(snapshot).filter(({ rare }) => !rare);
  return [
    ...("reason" in snapshot.server ? [markdownProse(snapshot.server.reason)] : []),
    ...(snapshot.activeFileIsNotIndexed ? [NOT_INDEXED] : []),
    ...sections.slice(0, SECTIONS_SHOWN),
    ...(hidden > 0 ? [`${hidden} more in the SCIP Index view`] : []),
    ...(snapshot.trusted ? [] : [RESTRICTED]),
    links.map(link).join(" · "),
  ].join("\n\n---\n\n");
}

function indexSection(index: Index, now: number): string {
  const { details } = index;
  const changes = changesOf(index).slice(0, LINES_SHOWN);
  const files = [
    ...changes.map((change) => `${markdown(change.name)}: ${changeLabel(change)}`),
    ...moreChanges(details, changes.length),
  ];
  const gaps = gapsOf(details).filter(({ summary }) => !details.summary.includes(summary));
  return paragraphs(
    heading(index.title, conditionOf(details)),
    ...failureLine(details).map(markdownProse),
    markdownProse(details.summary),
    bullets(files),
    ...coverageLine(details),
    bullets(gaps.slice(0, LINES_SHOWN).map(({ summary }) => markdownProse(summary))),
    provenance(index, now).map(markdown).join("  \n"),
    ...details.notes.map(markdownProse),
  );
}

function projectSection(project: Project): string {
  const failure = failureLine(project).map(markdownProse);
  return paragraphs(heading(project.title, "not indexed"), ...failure);
}

function heading(title: string, condition: Condition): string {
  return `$(${CONDITION_ICONS[condition]}) **${markdown(title)}: ${condition}**`;
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n");
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

function link({ title, command, arguments: given }: Action): string {
  const query = given ? `?${uriPart(JSON.stringify(given))}` : "";
  return `[${title}](command:${command}${query} "${title}")`;
}
