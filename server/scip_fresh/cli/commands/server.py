"""`scip-fresh server`."""

from argparse import Namespace

from scip_fresh.lsp.server import serve


def run(arguments: Namespace) -> int:
    chosen = arguments.before or arguments.after
    return serve(arguments.folder if chosen else None)
