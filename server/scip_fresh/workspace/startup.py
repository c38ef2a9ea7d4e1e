"""Opens a workspace, loading the code that judges it while other processes scan it."""

from contextlib import suppress
from typing import TYPE_CHECKING

from scip_fresh.files.digests import Digests
from scip_fresh.files.tree import Tree
from scip_fresh.files.work_trees import find_workspace
from scip_fresh.model.errors import PluginError

if TYPE_CHECKING:
    from scip_fresh.model.registry import FreshnessRegistry
    from scip_fresh.workspace.workspace import Workspace


def open_workspace(path: str, registry: "FreshnessRegistry | None" = None) -> "Workspace":
    """Returns the workspace at `path`, which may have a fault. The default checks are all."""
    tree = Tree(path)
    with tree.scanning():
        # These take 50 ms to load, in which git lists the files.
        from scip_fresh.inputs.stamp_folder import StampFolder
        from scip_fresh.workspace.plugins import installed_checks
        from scip_fresh.workspace.workspace import Workspace

        with suppress(PluginError):  # The workspace reports it.
            registry = installed_checks() if registry is None else registry
        stamp_folder = StampFolder(path, Digests(path).of, None)
    return Workspace(tree, stamp_folder, registry)


def open_sound_workspace(folder: str, registry: "FreshnessRegistry | None" = None) -> "Workspace":
    """Returns the workspace that holds `folder`. Raises if its configuration or a plugin is bad."""
    workspace = open_workspace(find_workspace(folder), registry)
    if workspace.fault:
        raise workspace.fault
    return workspace
