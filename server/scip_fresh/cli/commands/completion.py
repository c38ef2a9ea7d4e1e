"""`scip-fresh completion`."""

from argparse import Namespace

import shtab

from scip_fresh.cli.arguments import build_parser


def run(arguments: Namespace) -> int:
    print(shtab.complete(build_parser(), arguments.shell))
    return 0
