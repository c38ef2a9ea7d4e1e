"""`scip-fresh reindex`."""

from argparse import Namespace

from scip_fresh.cli.progress import say_failures, terminal_control
from scip_fresh.cli.render import render
from scip_fresh.host.hooks import is_started_by_git
from scip_fresh.host.memory import settle_in
from scip_fresh.reindex.handoff import HandedOffError
from scip_fresh.reindex.reindex import reindex
from scip_fresh.workspace.selection import to_reindex
from scip_fresh.workspace.startup import open_sound_workspace


def run(arguments: Namespace) -> int:
    workspace = open_sound_workspace(arguments.folder)
    targets = to_reindex(workspace, arguments.names, arguments.folder)
    settle_in()
    is_hook = arguments.if_approved or is_started_by_git()
    with terminal_control("unasked" if is_hook else "typed") as control:
        failures = reindex(workspace, targets, control, force=arguments.force)
    say_failures(failures)
    workspace.rescan()
    snapshot = workspace.settled()
    report = snapshot.report()
    if arguments.json or arguments.markdown or not failures or len(targets) > 1:
        print(render(report, as_json=arguments.json, as_markdown=arguments.markdown))
    else:
        for _, error in failures:
            if isinstance(error, HandedOffError):
                print(workspace.tree.absolute(error.note))
    if failures:
        return min(error.exit_code for _, error in failures)
    paths = {target.path for target in targets}
    return report.exit_code(t.name for t, _ in snapshot.indexes() if t.path in paths)
