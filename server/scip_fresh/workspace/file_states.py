"""Says how far navigation from one file can be trusted."""

from collections.abc import Callable

from scip_fresh.files.paths import join, within
from scip_fresh.files.patterns import Patterns
from scip_fresh.inputs.target import ANY_SOURCE, Target
from scip_fresh.model.report import FileState, FileStatus
from scip_fresh.model.verdicts import error_of
from scip_fresh.model.wording import state_of
from scip_fresh.workspace.snapshot import Judgement, Snapshot

_WORST_FIRST: tuple[FileState, ...] = ("changed", "misleading", "unknown", "current")


def file_status(
    snapshot: Snapshot, path: str, misleading_index: Callable[[], str | None]
) -> FileStatus:
    """Returns the state of the file at a workspace path. Where indexes differ, the worst holds.

    `misleading_index` names an index in which a jump from the file lands wrong, if there is one.
    """
    answers = [
        FileStatus(index=found.name, state=state)
        for target, found in snapshot.indexes()
        if target.kind == "scip" and (state := _state_in(target, found, path))
    ]
    if not answers:
        return FileStatus(index=None, state="not_indexed")
    if all(answer.state != "changed" for answer in answers) and (name := misleading_index()):
        return FileStatus(index=name, state="misleading")
    return min(answers, key=lambda answer: _WORST_FIRST.index(answer.state))


def _state_in(target: Target, found: Judgement, path: str) -> FileState | None:
    """Returns what one index can say of a file, or None if it has no document for it."""
    if state_of(found.freshness) == "missing":
        return None
    documented = _has_document(target, found, path)
    if path in found.changes and (documented or found.changes[path].role == "source"):
        return "changed"
    if documented is None:
        below = within(target.root, path)
        sources = Patterns(target.recipe.sources if target.recipe else ANY_SOURCE)
        return "unknown" if below and sources.matches(below) else None
    if not documented:
        return None
    is_vouched_for = (found.stamp or target.has_slice) and error_of(found.freshness) is None
    return "current" if is_vouched_for and not found.wide_cause else "unknown"


def _has_document(target: Target, found: Judgement, path: str) -> bool | None:
    """Returns None if the index's documents are not known."""
    if found.stamp or found.sources.documents:
        return path in found.sources.documents
    if found.contents:
        return any(join(target.root, document) == path for document in found.contents[1])
    return None
