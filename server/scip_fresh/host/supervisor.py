"""Starts and stops the process that supervises an indexer, which is `supervisor_script.py`."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import TypedDict

from scip_fresh.host.programs import runnable

_SCRIPT = os.path.join(os.path.dirname(__file__), "supervisor_script.py")


class InPlacePaths(TypedDict):
    """The path that an indexer insists on writing, and where its versions go."""

    written: str
    aside: str
    """The copy of what was there before the run, if anything was."""
    left: str
    """Takes what is there after the run."""


class Job(TypedDict):
    """What to run, and what to put right afterwards."""

    argv: list[str]
    cwd: str
    env: dict[str, str]
    low_priority: bool
    scratch: str
    """Removed if the run is stopped."""
    in_place: InPlacePaths | None
    """For an indexer that writes over the old index, which returns however the run ends."""
    import_path: list[str]


def start(job: Job) -> "subprocess.Popen[bytes]":
    """Starts the supervisor, on whose stdout the indexer's output arrives.

    Raises BuildError if the command cannot be started safely.
    """
    order = json.dumps({**job, "argv": runnable(job["argv"])})
    process = subprocess.Popen(
        [sys.executable, "-I", "-S", _SCRIPT],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert process.stdin
    process.stdin.write(order.encode() + b"\n")
    process.stdin.flush()
    return process


def stop(process: "subprocess.Popen[bytes]") -> None:
    """Has the supervisor end the run, and ends what is left if the supervisor itself was killed."""
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(15)
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
