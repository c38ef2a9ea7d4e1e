"""`scip-fresh server`."""

from argparse import Namespace

from scip_fresh.indexers.python.interpreter import SERVES_AN_EDITOR
from scip_fresh.lsp.server import serve


def run(arguments: Namespace) -> int:
    SERVES_AN_EDITOR.set()
    chosen = arguments.before or arguments.after
    return serve(arguments.folder if chosen else None)
