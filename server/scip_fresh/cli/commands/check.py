"""`scip-fresh check`."""

from argparse import Namespace

from scip_fresh.workspace.startup import open_sound_workspace


def run(arguments: Namespace) -> int:
    report = open_sound_workspace(arguments.folder).settled().report()
    # This loads pydantic, which the scan above overlaps with git: 20 ms sooner than at the top.
    from scip_fresh.cli.render import render

    print(render(report, as_json=arguments.json, as_markdown=arguments.markdown))
    return report.exit_code()
