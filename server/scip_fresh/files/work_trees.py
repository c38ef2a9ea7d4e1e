"""Finds the workspace and git's work trees from the disk alone.

Git is not asked, so the answers stay the same where it refuses a folder's owner, and the server's
event loop can ask.
"""

import os
from pathlib import Path

from scip_fresh.files.reading import content_of
from scip_fresh.model.errors import UsageError
from scip_fresh.model.names import CONFIG_FILE
from scip_fresh.model.text import sanitise


def find_workspace(folder: str) -> str:
    """Returns the real path of the workspace that holds `folder`."""
    start = os.path.realpath(folder)
    if not os.path.isdir(start):
        raise UsageError(f"{sanitise(folder)} is not a folder. Name one that exists.")
    top = None
    for current in _from_here_up(start):
        if os.path.lexists(os.path.join(current, CONFIG_FILE)):
            return current
        if _is_work_tree(current):
            top = top or current
            # A linked work tree must not borrow the index of the checkout that it lies in.
            if is_linked_work_tree(current):
                break
    return top or start


def is_in_work_tree(folder: str) -> bool:
    """Returns whether the folder, or one above it, is the top of a work tree."""
    return work_tree_of(folder) is not None


def work_tree_of(folder: str) -> str | None:
    """Returns the top of the nearest work tree at or above the folder."""
    return next(filter(_is_work_tree, _from_here_up(folder)), None)


def is_linked_work_tree(folder: str) -> bool:
    """Returns whether `git worktree add` made this folder. Only a submodule has a `config`."""
    pointer = os.fsdecode(content_of(os.path.join(folder, ".git"), 1 << 16) or b"")
    own = pointer.removeprefix("gitdir: ").rstrip("\r\n")
    if not own or os.path.isfile(os.path.join(folder, own, "config")):
        return False
    # The folder that it names is not there yet, or any more, or is not mounted in this container.
    is_named_so = Path(own).parent.name == "worktrees"
    return is_named_so or os.path.isfile(os.path.join(folder, own, "commondir"))


def _is_work_tree(folder: str) -> bool:
    return os.path.isfile(f"{folder}/.git") or os.path.lexists(f"{folder}/.git/HEAD")


def _from_here_up(folder: str) -> list[str]:
    return [folder, *map(str, Path(folder).parents)]
