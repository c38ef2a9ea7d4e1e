"""`scip-fresh check`."""

from argparse import Namespace

from scip_fresh.workspace.startup import open_sound_workspace


def run(arguments: Namespace) -> int:
    workspace = open_sound_workspace(arguments.folder)
    snapshot = workspace.settled()
    # The scan above overlaps the loading of the models with git: 30 ms sooner than at the top.
    from scip_fresh.cli.render import render

    if arguments.paths:
        from scip_fresh.cli.files import report_on_files

        asked = report_on_files(workspace.tree, snapshot, arguments.folder, arguments.paths)
        print(render(asked, as_json=arguments.json, as_markdown=arguments.markdown))
        return max(status.exit_code() for status in asked.files.values())
    report = snapshot.report()
    print(render(report, as_json=arguments.json, as_markdown=arguments.markdown))
    return report.exit_code()
