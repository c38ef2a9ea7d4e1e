"""`scip-fresh watch`."""

import os
import sys
import time
from argparse import Namespace
from queue import SimpleQueue

from scip_fresh.cli.progress import say_failures, terminal_control
from scip_fresh.cli.render import render
from scip_fresh.files.work_trees import find_workspace
from scip_fresh.host.interrupts import await_item
from scip_fresh.host.memory import settle_in
from scip_fresh.inputs.target import Target
from scip_fresh.monitor.automatic import Automatic, Mode
from scip_fresh.monitor.log import start_logging
from scip_fresh.monitor.messages import Update
from scip_fresh.monitor.monitor import Monitor
from scip_fresh.reindex.reindex import reindex
from scip_fresh.reindex.update.warm import WarmIndexers
from scip_fresh.workspace.config import load_config
from scip_fresh.workspace.plugins import installed_checks

_MODES: dict[str, Mode] = {"idle": "onIdle", "head": "onHeadChange", "save": "onSave"}


def run(arguments: Namespace) -> int:
    # A fault at the start ends the command. One that comes later is reported, and outlived.
    load_config(find_workspace(arguments.folder), installed_checks().registered_names())
    output = sys.stdout  # While a plugin runs, `sys.stdout` leads to stderr.
    start_logging()
    settle_in()
    updates: SimpleQueue[Update] = SimpleQueue()
    monitor = Monitor(os.path.realpath(arguments.folder), updates.put, limit=None)

    warm = WarmIndexers()

    def run_reindex(targets: list[Target]) -> None:
        with monitor.busy(), terminal_control("unasked", low_priority=True) as control:
            say_failures(reindex(monitor.copy_workspace(), targets, control, warm=warm))

    automatic = Automatic(monitor, run_reindex)
    if arguments.reindex:
        automatic.configure(_MODES[arguments.reindex], arguments.delay)
    shown = None
    try:
        while True:
            update = await_item(updates)
            automatic.observe(update)
            if update.report != shown:
                shown = update.report
                clock = "" if arguments.json else time.strftime("[%H:%M:%S] ")
                print(clock + render(shown, as_json=arguments.json), flush=True, file=output)
    except KeyboardInterrupt:
        return 0
