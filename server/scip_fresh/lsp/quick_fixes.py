"""Turns diagnostics, and a question that the editor could not ask, into code actions."""

from lsprotocol import types

from scip_fresh.lsp import protocol
from scip_fresh.lsp.approval import Question
from scip_fresh.lsp.diagnostics import Fix, Mark
from scip_fresh.lsp.open_workspace import OpenWorkspace
from scip_fresh.lsp.protocol import CommandArgument


def quick_fixes(
    params: types.CodeActionParams, opened: OpenWorkspace, marks: list[Mark], unsaved: list[str]
) -> list[types.CodeAction]:
    """Returns one action for each distinct fix among the diagnostics in the range."""
    lines = range(params.range.start.line, params.range.end.line + 1)
    named = [(each.code, each.range) for each in params.context.diagnostics]
    groups: dict[Fix, list[types.Diagnostic]] = {}
    for diagnostic, fix in marks:
        is_here = diagnostic.range.start.line in lines
        if fix and (is_here or (diagnostic.code, diagnostic.range) in named):
            groups.setdefault(fix, []).append(diagnostic)
    actions = []
    for fix, diagnostics in groups.items():
        argument = CommandArgument(name=fix.name, language=fix.language)
        title = fix.title
        if fix.save_first:
            title += " (save first)"
            argument = argument.model_copy(update={"save": tuple(map(opened.file_uri, unsaved))})
        actions.append(_action(opened, title, protocol.REINDEX, argument, diagnostics))
    return actions


def approval_action(opened: OpenWorkspace, token: str, question: Question) -> types.CodeAction:
    """Returns the action that answers yes to a question. Its title shows what will run."""
    title = f"Approve and run: {question.what_runs}"
    return _action(opened, title, protocol.TRUST, CommandArgument(accept=token), None)


def _action(
    opened: OpenWorkspace,
    title: str,
    command: str,
    argument: CommandArgument,
    diagnostics: list[types.Diagnostic] | None,
) -> types.CodeAction:
    # Emacs blocks until a command returns, and Zed cancels one that takes long.
    update = {"workspace": opened.uris[0], "wait": False}
    plain = argument.model_copy(update=update).model_dump(mode="json", exclude_defaults=True)
    call = types.Command(title=title, command=command, arguments=[plain])
    return types.CodeAction(title, types.CodeActionKind.QuickFix, diagnostics, command=call)
