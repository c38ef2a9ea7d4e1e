"""`scip-fresh stamp`."""

from argparse import Namespace

from scip_fresh.cli.render import render
from scip_fresh.reindex.stamp_and_forget import stamp
from scip_fresh.workspace.selection import to_stamp
from scip_fresh.workspace.startup import open_sound_workspace


def run(arguments: Namespace) -> int:
    workspace = open_sound_workspace(arguments.folder)
    target = to_stamp(workspace, arguments.name, arguments.folder)
    print(stamp(workspace, target, arguments.commit, force=arguments.force))
    workspace.rescan()
    print(render(workspace.settled().report()))
    return 0
