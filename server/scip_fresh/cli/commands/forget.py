"""`scip-fresh forget`."""

from argparse import Namespace

from scip_fresh.model.text import sanitise
from scip_fresh.reindex.stamp_and_forget import forget
from scip_fresh.workspace.selection import to_forget
from scip_fresh.workspace.startup import open_sound_workspace


def run(arguments: Namespace) -> int:
    workspace = open_sound_workspace(arguments.folder)
    target = to_forget(workspace, arguments.name, arguments.folder)
    forget(workspace, target)
    print(f"Forgot the stamp and the kept builds of {sanitise(target.path)}.")
    return 0
