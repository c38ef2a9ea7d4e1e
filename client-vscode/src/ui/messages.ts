// Shows the server's notices and questions.

import * as vscode from "vscode";
import type { MessageActionItem, ShowMessageRequestParams } from "vscode-languageclient/node";
import { actionsForNotice, type Action } from "../presentation/actions";
import { plain } from "../presentation/text";
import type { Notice } from "../protocol";

/** Shows a notification with a button for each next step, and takes the one that is chosen. */
export async function tell(notice: Notice): Promise<void> {
  const show = {
    error: vscode.window.showErrorMessage,
    warning: vscode.window.showWarningMessage,
    information: vscode.window.showInformationMessage,
  }[notice.severity];
  await take(await show(plain(notice.message), ...actionsForNotice(notice)));
}

export async function take(action: Action | undefined): Promise<void> {
  if (action) await vscode.commands.executeCommand(action.command, ...(action.arguments ?? []));
}

/** Asks in a dialog, which unlike a notification shows all of a command, as plain text. */
export async function ask(params: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const { message, actions = [] } = params;
  const [question = "", ...rest] = message.split("\n\n");
  // A dialog adds a Cancel button unless it is told that it has one.
  const buttons = actions.map(({ title }) => ({ title, isCloseAffordance: title === "Cancel" }));
  const options = { modal: true, detail: rest.join("\n\n") };
  const chosen = await vscode.window.showWarningMessage(question, options, ...buttons);
  return actions.find(({ title }) => title === chosen?.title) ?? null;
}
