// The questions that the extension itself asks before a command.

import * as vscode from "vscode";
import { actionsFor } from "../presentation/actions";
import { ownIndexesOf, projectsOf, type Snapshot } from "../presentation/snapshot";
import { plain, prose } from "../presentation/text";
import type { CommandArgument } from "../protocol";
import { take } from "./messages";

/** What a command is about. */
export interface Subject {
  readonly title: string;
  readonly argument: CommandArgument;
}

export async function showActions(snapshot: Snapshot): Promise<void> {
  const items = actionsFor(snapshot).map((action) => ({
    label: `$(${action.icon}) ${action.title}`,
    action,
  }));
  const placeHolder = "reason" in snapshot.server ? prose(snapshot.server.reason) : "SCIP index";
  await take((await vscode.window.showQuickPick(items, { placeHolder }))?.action);
}

/** Returns the index that an argument names, or else the one that the user chooses. */
export async function chooseIndex(
  snapshot: Snapshot,
  given: CommandArgument,
): Promise<Subject | undefined> {
  const indexes = ownIndexesOf(snapshot).filter(
    ({ argument: { workspace, name } }) =>
      workspace === (given.workspace ?? workspace) && name === (given.name ?? name),
  );
  const chosen = await choose(indexes, { title: "the index", argument: {} }, "Choose an index");
  return chosen && { title: chosen.title, argument: { ...given, ...chosen.argument } };
}

export function chooseProject(snapshot: Snapshot): Promise<Subject | undefined> {
  return choose(projectsOf(snapshot), { title: "", argument: {} }, "Choose a project to index");
}

export function confirmStamp({ title, argument }: Subject): Promise<boolean> {
  const origin = argument.commit
    ? `commit ${argument.commit}`
    : "the files exactly as they are now";
  return confirm(
    `Was ${title} built from ${origin}?`,
    "A stamp rests on your word: the index will be called fresh until these files change. " +
      "If you are not sure, re-index instead.",
    "Stamp",
  );
}

export function confirmForget({ title }: Subject): Promise<boolean> {
  const detail = "Its stamps and kept copies are deleted. The index file itself stays.";
  return confirm(`Forget ${title}?`, detail, "Forget");
}

export async function askForCommit(): Promise<string | undefined> {
  const prompt = "The commit, branch or tag that the index was built from";
  return (await vscode.window.showInputBox({ prompt, value: "HEAD" }))?.trim() || undefined;
}

async function choose(
  subjects: Subject[],
  otherwise: Subject,
  placeHolder: string,
): Promise<Subject | undefined> {
  if (subjects.length <= 1) return subjects[0] ?? otherwise;
  const items = subjects.map((subject) => ({ label: plain(subject.title), subject }));
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.subject;
}

async function confirm(question: string, detail: string, yes: string): Promise<boolean> {
  const options = { modal: true, detail };
  return (await vscode.window.showWarningMessage(plain(question), options, yes)) !== undefined;
}
