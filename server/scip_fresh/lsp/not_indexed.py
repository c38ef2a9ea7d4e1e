"""Says whether a source file is missing from every index, and why."""

from typing import NamedTuple

from scip_fresh.files.paths import within
from scip_fresh.indexers.catalog import RECIPES
from scip_fresh.indexers.names import has_name
from scip_fresh.inputs.target import ANY_SOURCE
from scip_fresh.model.report import UnindexedProject
from scip_fresh.model.wording import state_of
from scip_fresh.workspace.file_states import file_status
from scip_fresh.workspace.snapshot import Snapshot

_SOURCES = {recipe.language: recipe.sources for recipe in RECIPES}
_CODE = (*ANY_SOURCE, "*.vue", "*.svelte", "*.astro")


class Absence(NamedTuple):
    """Why a file has no document, as far as that is known."""

    cause: str | None = None
    project: UnindexedProject | None = None
    """The project with no index that holds the file."""


def absence_of(snapshot: Snapshot, path: str) -> Absence | None:
    """Returns None for a file that is not code, has a document, or has a verdict of its own."""
    if file_status(snapshot, path, lambda: None).state != "not_indexed":
        return None
    indexes = snapshot.indexes()
    for target, found in indexes:
        if target.expected and state_of(found.freshness) == "missing" and within(target.root, path):
            return None  # The status says that already.
    for _, found in indexes:
        for gap in found.coverage.gaps if found.coverage else ():
            if path in gap.paths and gap.cause != "dependencies_missing":
                return Absence(gap.summary)
    for project in reversed(snapshot.unindexed):
        if within(project.root, path) and has_name(path, _SOURCES[project.language]):
            return Absence(project=project)
    return Absence() if has_name(path, _CODE) else None
