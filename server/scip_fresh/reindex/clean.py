"""Finds and removes what scip-fresh has stored. It leaves the indexes themselves."""

import os
from contextlib import suppress
from typing import NamedTuple

from scip_fresh.files.memo import memo_folder
from scip_fresh.files.reading import names_in, paths_in
from scip_fresh.host.locks import is_locked
from scip_fresh.model.errors import BuildError
from scip_fresh.model.names import CACHE, CHOICES, STAMPS, STATE
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store
from scip_fresh.reindex.replaced import REPLACED, replaced_files
from scip_fresh.reindex.trust import approvals_path
from scip_fresh.workspace.runs import FAILURES, LOCKS, LOGS, WORK

_CONTENTS = {
    STAMPS: "stamps",
    CACHE: "kept builds",
    CHOICES: "which Python each index uses",
    LOGS: "logs",
    FAILURES: "the last failures",
    f"{STATE}/handoff": "notes",
}
_IGNORE_FILE = f"{STATE}/.gitignore"


class Stored(NamedTuple):
    """One file or folder. `parts` are the absolute paths that removing it removes."""

    path: str
    contents: str
    parts: list[str]

    def size(self) -> int:
        """Returns how many bytes it takes up. It follows no link."""
        total = 0
        for part in self.parts:
            walk = () if os.path.islink(part) else os.walk(part)
            files = [os.path.join(folder, name) for folder, _, names in walk for name in names]
            for file in files if os.path.isdir(part) else [part]:
                with suppress(OSError):
                    total += os.lstat(file).st_size
        return total


def someone_elses(workspace: str) -> list[Stored]:
    """Returns the files that were kept when they had to make way, or that a killed run holds."""
    aside = (store.PREVIOUS, store.DISPLACED)
    held = [f"{scratch}/{name}" for scratch in paths_in(workspace, WORK) for name in aside]
    return [
        Stored(path, "a file that a re-index replaced", [absolute])
        for path in (*replaced_files(workspace), *held)
        if os.path.isfile(absolute := os.path.normpath(os.path.join(workspace, path)))
        and os.path.realpath(absolute) == absolute
    ]


def ours(workspace: str) -> list[Stored]:
    """Returns all the rest: in the workspace, its approvals, and the user's cache."""
    spared = {each.parts[0] for each in someone_elses(workspace)}
    state = os.path.join(workspace, STATE)
    found = []
    if os.path.islink(state):
        found.append(Stored(STATE, "a link", [state]))
    else:
        for path in paths_in(workspace, STATE):
            parts = _all_but(os.path.normpath(os.path.join(workspace, path)), spared)
            if parts and path != _IGNORE_FILE:
                what = "an empty folder" if path == REPLACED else "working files"
                found.append(Stored(path, _CONTENTS.get(path, what), parts))
    for path, what in (
        (approvals_path(workspace), "this workspace's approvals"),
        (memo_folder(), "what speeds up checks, in every workspace"),
    ):
        if os.path.lexists(path):
            found.append(Stored(path, what, [path]))
    return found


def refuse_while_running(workspace: str) -> None:
    """Raises BuildError if a re-index is using what would be removed."""
    if any(is_locked(os.path.join(workspace, path)) for path in paths_in(workspace, LOCKS)):
        raise BuildError("A re-index is running in this workspace. Try again when it has ended.")


def remove(workspace: str, stored: list[Stored]) -> None:
    """Removes these, and then the folders that they leave empty."""
    for each in stored:
        with store.writing(each.path):
            for part in each.parts:
                store.remove(part)
        if any(map(os.path.lexists, each.parts)):
            raise BuildError(f"Could not remove {sanitise(each.path)}. Check its permissions.")
    state = os.path.join(workspace, STATE)
    if not someone_elses(workspace):
        store.remove(state)
    approvals = os.path.dirname(approvals_path(workspace))
    with suppress(OSError):  # They stay while they hold another workspace's approvals.
        os.rmdir(approvals)
        os.rmdir(os.path.dirname(approvals))


def _all_but(path: str, spared: set[str]) -> list[str]:
    """Returns the largest pieces of a tree that hold none of the spared files."""
    if not any(each.startswith(path + os.sep) for each in spared):
        return [] if path in spared else [path]
    return [part for name in names_in(path) for part in _all_but(os.path.join(path, name), spared)]
