"""`scip-fresh trust`."""

from argparse import Namespace

from scip_fresh.files.tree import find_root
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import trust
from scip_fresh.workspace.startup import open_sound_workspace


def run(arguments: Namespace) -> int:
    root = find_root(arguments.folder)
    if arguments.revoke:
        trust.revoke(root)
        print(f"Nothing is approved in {sanitise(root)} now.")
        return 0
    targets = open_sound_workspace(root).plan.targets
    trust.approve(root, targets, automatic=True)
    print(f"Approved for editors and for automatic re-indexing in {sanitise(root)}:")
    for line in trust.show_commands(targets):
        print(f"  {line}")
    print("A command needs approval again if it changes. `scip-fresh trust --revoke` undoes this.")
    return 0
