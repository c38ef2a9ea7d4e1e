// Adapts the server's quick fixes to VS Code.

import type { Middleware } from "vscode-languageclient/node";
import { plain } from "../presentation/text";

export const provideCodeActions: Middleware["provideCodeActions"] = async (
  document,
  range,
  context,
  token,
  next,
) => {
  // VS Code asks at each move of the cursor, and every fix belongs to one of our diagnostics.
  if (!context.diagnostics.some(({ source }) => source === "scip-fresh")) return [];
  const actions = await next(document, range, context, token);
  for (const action of actions ?? []) action.title = plain(action.title);
  return actions;
};
