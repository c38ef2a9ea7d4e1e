"""Opens the workspace that a command is about."""

from typing import TYPE_CHECKING

from scip_fresh.evidence.tree import Tree, find_root

if TYPE_CHECKING:
    from scip_fresh.workspace.session import Workspace


def open_workspace(folder: str) -> "Workspace":
    """Returns the workspace that holds `folder`. Raises if its configuration is wrong."""
    tree = Tree(find_root(folder))
    from scip_fresh.workspace.session import Workspace

    workspace = Workspace(tree)
    if workspace.fault:
        raise workspace.fault
    return workspace
