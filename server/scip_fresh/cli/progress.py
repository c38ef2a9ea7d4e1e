"""Shows a re-index as it goes, on stderr."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from scip_fresh.cli.steps import describe_steps
from scip_fresh.model.text import sanitise
from scip_fresh.reindex.reindex import Failure
from scip_fresh.reindex.runner import Control
from scip_fresh.reindex.trust import Consent

if TYPE_CHECKING:
    from rich.status import Status

_LOG_PERIOD = 10.0


@contextmanager
def terminal_control(consent: Consent, *, low_priority: bool = False) -> Iterator[Control]:
    """Yields a control that draws a spinner on a terminal, and prints lines anywhere else."""
    spinner: Status | None = None
    logged_at = 0.0

    def progress(name: str, elapsed: float, last_line: str) -> None:
        nonlocal spinner, logged_at
        line = f"{sanitise(name)}: {elapsed:.0f}s  {last_line}".rstrip()
        if sys.stderr.isatty():
            # These take 35 ms to load, and only a terminal needs them.
            from rich.console import Console
            from rich.text import Text

            spinner = spinner or stack.enter_context(Console(stderr=True).status(""))
            spinner.update(Text(line, no_wrap=True, overflow="ellipsis"))
        elif not logged_at <= elapsed < logged_at + _LOG_PERIOD:
            logged_at = elapsed
            say(line)

    with ExitStack() as stack:
        yield Control(say, progress, threading.Event(), low_priority, consent)


def say(message: str) -> None:
    """Prints a message that is not part of the report."""
    print(message, file=sys.stderr, flush=True)


def say_failures(failures: list[Failure]) -> None:
    """Prints why each index was not rebuilt."""
    for target, error in failures:
        say(f"scip-fresh: {sanitise(target.name)}: {error}")
        for sentence in describe_steps(error.steps, target.name):
            say(sentence)
