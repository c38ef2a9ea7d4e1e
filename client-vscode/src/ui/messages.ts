// Shows the server's messages and questions.

import * as vscode from "vscode";
import {
  MessageType,
  type MessageActionItem,
  type ShowMessageRequestParams,
} from "vscode-languageclient/node";
import { plain } from "../presentation/text";

/**
 * A question gets a dialog: a notification would cut a command short and fold its lines, and the
 * user must read all of what they approve. Failures and news get a notification.
 */
export async function showMessage(
  params: ShowMessageRequestParams,
): Promise<MessageActionItem | null> {
  const { type, message, actions = [] } = params;
  const show =
    type === MessageType.Error
      ? vscode.window.showErrorMessage
      : type === MessageType.Warning
        ? vscode.window.showWarningMessage
        : vscode.window.showInformationMessage;
  if (type === MessageType.Error || actions.length === 0) {
    return (await show(plain(message), ...actions)) ?? null;
  }
  const [question = "", ...rest] = message.split("\n");
  const detail = rest.join("\n").trim();
  return (await show(question, { modal: true, detail }, ...actions)) ?? null;
}
