// Shows the server's messages and questions.

import * as vscode from "vscode";
import {
  MessageType,
  type MessageActionItem,
  type ShowMessageParams,
  type ShowMessageRequestParams,
} from "vscode-languageclient/node";
import { ACTIONS } from "../presentation/actions";
import { plain } from "../presentation/text";

/** Shows a notification. It has room for only the start of a failure, so that links to the log. */
export async function tell({ type, message }: ShowMessageParams): Promise<void> {
  const actions = type === MessageType.Error ? [ACTIONS.showLog] : [];
  const chosen = await shownAs(type)(plain(message), ...actions);
  if (chosen) await vscode.commands.executeCommand(chosen.command);
}

/** Asks in a dialog, which unlike a notification shows all of a command, as plain text. */
export async function ask(params: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const { type, message, actions = [] } = params;
  // A dialog adds a Cancel button unless it is told that it has one.
  const buttons = actions.map(({ title }) => ({ title, isCloseAffordance: title === "Cancel" }));
  const chosen = await shownAs(type)("scip-fresh", { modal: true, detail: message }, ...buttons);
  return actions.find(({ title }) => title === chosen?.title) ?? null;
}

function shownAs(type: MessageType): typeof vscode.window.showInformationMessage {
  if (type === MessageType.Error) return vscode.window.showErrorMessage;
  if (type === MessageType.Warning) return vscode.window.showWarningMessage;
  return vscode.window.showInformationMessage;
}
