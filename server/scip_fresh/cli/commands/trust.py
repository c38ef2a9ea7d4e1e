"""`scip-fresh trust`."""

from argparse import Namespace

from scip_fresh.files.work_trees import find_workspace
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import trust
from scip_fresh.workspace.startup import open_sound_workspace


def run(arguments: Namespace) -> int:
    workspace = find_workspace(arguments.folder)
    if arguments.revoke:
        trust.revoke(workspace)
        print(f"Nothing is approved in {sanitise(workspace)} now.")
        return 0
    requests = trust.requests_in(workspace, open_sound_workspace(workspace).plan)
    trust.grant(workspace, requests, automatic=True)
    print(f"Approved for editors, git hooks and automatic re-indexing in {sanitise(workspace)}:")
    for line in trust.describe_all(requests):
        print(f"  {line}")
    print("Each needs approval again if it changes. `scip-fresh trust --revoke` undoes this.")
    return 0
