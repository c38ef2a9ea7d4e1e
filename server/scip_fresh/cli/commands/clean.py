"""`scip-fresh clean`."""

from argparse import Namespace

from rich.filesize import decimal

from scip_fresh.files.work_trees import find_workspace
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import clean


def run(arguments: Namespace) -> int:
    workspace = find_workspace(arguments.folder)
    if not arguments.dry_run:
        clean.refuse_while_running(workspace)
    going, staying = clean.ours(workspace), clean.someone_elses(workspace)
    if arguments.replaced:
        going, staying = going + staying, []
    if going:
        _list("This would be removed:" if arguments.dry_run else "Removing:", going)
    else:
        print("There is nothing to remove.")
    if not arguments.dry_run:
        clean.remove(workspace, going)
    if staying:
        _list("These may be your only copies, so they stay unless you pass --replaced:", staying)
    if going:
        print("The index files themselves stay. Without their stamps they count as unverified.")
    return 0


def _list(heading: str, stored: list[clean.Stored]) -> None:
    print(heading)
    for each in stored:
        print(f"  {sanitise(each.path)} ({each.contents}, {decimal(each.size())})", flush=True)
