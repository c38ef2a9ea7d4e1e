"""Words what came of a command, with the cause first and the next steps as data."""

from scip_fresh.lsp.open_workspace import OpenWorkspace
from scip_fresh.lsp.protocol import CommandArgument, Notice, NoticeStep
from scip_fresh.model.errors import UserError
from scip_fresh.model.text import sanitise, some_of
from scip_fresh.reindex.handoff import HandedOffError
from scip_fresh.reindex.runner import IndexerFailedError


def failure(
    opened: OpenWorkspace, title: str, error: UserError, argument: CommandArgument
) -> Notice:
    """Returns the notice that an index could not be built."""
    steps: tuple[NoticeStep, ...] = error.steps
    cause, file = str(error), None
    if isinstance(error, HandedOffError):
        cause = "No indexer fits it: it holds no project in a language that scip-fresh knows."
        steps, file = ("open_note", "edit_config"), error.note
    elif isinstance(error, IndexerFailedError):
        cause, steps, file = (
            sanitise(cause.partition("\n")[0], 300),
            ("open_log", *steps),
            error.log,
        )
        # The rest of the output is in the log. A notification has room for only its last line.
        cause += "".join(f" Its output ended: {x}" for x in error.tail[-1:] if x not in cause)
    return Notice(
        severity="error",
        message=f"{title} could not be indexed. {sanitise(cause, 1000)}",
        steps=steps,
        argument=argument,
        file=file and opened.file_uri(file),
    )


def refusal(error: UserError, argument: CommandArgument) -> Notice:
    """Returns the notice that a command could not be carried out."""
    return Notice(severity="error", message=str(error), steps=error.steps, argument=argument)


def unsaved(opened: OpenWorkspace, paths: list[str], argument: CommandArgument) -> Notice:
    """Returns the offer to save the files whose edits a re-index would miss."""
    return Notice(
        severity="warning",
        message=f"Save {some_of(paths)} first: the index is built from the files on disk.",
        steps=("save", "skip_saving"),
        argument=argument.model_copy(update={"save": tuple(map(opened.file_uri, paths))}),
    )


def nothing_needed(titles: list[str]) -> Notice:
    """Returns the word that these indexes were fresh already."""
    verb = "is" if len(titles) == 1 else "are"
    message = f"Nothing to re-index: {some_of(titles)} {verb} up to date."
    if not titles:
        message = "Nothing to index: no project in a language that scip-fresh knows is open."
    return Notice(severity="information", message=message)
