"""Finds the same workspace in the repository's other worktrees."""

import os

from scip_fresh.files.git import Unavailable
from scip_fresh.files.reading import content_of, names_in
from scip_fresh.files.tree import Tree
from scip_fresh.model.names import STAMPS

MOST_SIBLINGS = 16


def sibling_workspaces(tree: Tree) -> list[str]:
    """Returns those that have stamped an index, the most recent first."""
    common = tree.git.common_folder()
    if isinstance(common, Unavailable):
        return []
    markers = [common] if os.path.basename(common) == ".git" else []
    for name in names_in(os.path.join(common, "worktrees")):
        record = os.path.join(common, "worktrees", name)
        if marker := os.fsdecode(content_of(os.path.join(record, "gitdir")) or b"").rstrip("\r\n"):
            markers.append(os.path.join(record, marker))
    below = os.path.relpath(tree.workspace, tree.absolute(tree.top))
    stamped_at = {}
    for marker in markers:
        workspace = os.path.realpath(os.path.join(os.path.dirname(marker), below))
        try:
            stamped_at[workspace] = os.stat(os.path.join(workspace, STAMPS)).st_mtime_ns
        except OSError:
            continue
    stamped_at.pop(tree.workspace, None)
    return sorted(stamped_at, key=stamped_at.__getitem__, reverse=True)[:MOST_SIBLINGS]
