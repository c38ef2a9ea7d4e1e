"""Runs an indexer to a temporary path, with a log, progress, a time-out and cancellation."""

import os
import re
import shutil
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, NamedTuple

from scip_fresh.host import supervisor
from scip_fresh.indexers.job import Launch
from scip_fresh.inputs.stamps import stamp_key
from scip_fresh.inputs.target import Target
from scip_fresh.model.errors import BuildError, CancelledError
from scip_fresh.model.names import CONFIG_FILE, STATE
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store

MAX_LOG_BYTES = 64 << 20
_TAIL_BYTES = 16 << 10
_TAIL_LINES = 12
_TICK = 0.1


class Control(NamedTuple):
    """How a front follows and stops a re-index."""

    say: Callable[[str], None]
    progress: Callable[[str, float, str], None]
    """Takes the index's name, the seconds so far and the indexer's last line."""
    cancel: threading.Event
    low_priority: bool = False

    def check_cancelled(self) -> None:
        """Raises CancelledError once the user has asked to stop."""
        if self.cancel.is_set():
            raise CancelledError("The re-index was cancelled. The old index is untouched.")


class IndexerFailedError(BuildError):
    """The indexer ran, and its log may say what went wrong."""

    def __init__(self, cause: str, tail: list[str], log: str) -> None:
        lines = ["Its output ended:", *(f"  {line}" for line in tail)] if tail else []
        super().__init__("\n".join([cause, *lines, f"The full log is {log}"]))
        self.log = log


class Run:
    """One run of an indexer."""

    def __init__(self, workspace: str, target: Target, control: Control) -> None:
        self._workspace = workspace
        self._target = target
        self._control = control
        self._tail = b""
        self._log = f"{STATE}/logs/{stamp_key(target.path)}.log"

    def execute(self, launch: Launch, scratch: str, output: str) -> None:
        """Runs the command, which leaves its result at `output`. Raises if it does not succeed."""
        store.remove(output)
        os.makedirs(os.path.dirname(output), exist_ok=True)
        for path, text in launch.scratch_files.items():
            store.write(scratch, path, text.encode())
        store.state_folder(self._workspace, f"{STATE}/logs")
        log_path = os.path.join(self._workspace, self._log)
        store.remove(log_path)
        with open(log_path, "xb", buffering=0) as log:
            job = supervisor.Job(
                argv=launch.argv,
                cwd=os.path.join(self._workspace, self._target.root),
                env=launch.env,
                low_priority=self._control.low_priority,
                scratch=scratch,
                renames=_set_aside(launch.writes, scratch, output) if launch.writes else [],
                import_path=[path for path in sys.path if os.path.isabs(path)],
            )
            code = self._supervise(job, log)
        if code is None:
            raise self.failure(
                f"was stopped after {self._target.timeout:g} seconds. "
                f"If it needs longer, raise timeout in {CONFIG_FILE}"
            )
        if code:
            killed = code < 0 or 128 < code < 160
            how = f"was killed by signal {abs(code) % 128}" if killed else f"exited with {code}"
            raise self.failure(how)

    def failure(self, what: str) -> IndexerFailedError:
        """Returns the error for this run, with the end of its output."""
        cause = f"The indexer {what}. The old index, if any, is untouched."
        return IndexerFailedError(cause, self._lines()[-_TAIL_LINES:], self._log)

    def _supervise(self, job: supervisor.Job, log: IO[bytes]) -> int | None:
        started = time.monotonic()
        process = supervisor.start(job)
        reader = threading.Thread(target=self._follow, args=(process.stdout, log), daemon=True)
        reader.start()
        try:
            while process.poll() is None:
                elapsed = time.monotonic() - started
                self._control.check_cancelled()
                if elapsed > self._target.timeout:
                    return None
                self._control.progress(self._target.name, elapsed, "".join(self._lines()[-1:]))
                reader.join(_TICK)
                if not reader.is_alive():
                    process.wait()  # The supervisor holds the pipe open until it exits.
            return process.returncode
        finally:
            supervisor.stop(process)
            reader.join(5)

    def _follow(self, pipe: IO[bytes], log: IO[bytes]) -> None:
        written = 0
        with pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self._tail = (self._tail + chunk)[-_TAIL_BYTES:]
                written += len(chunk)
                if written <= MAX_LOG_BYTES:
                    with suppress(OSError, ValueError):  # A full disk must not stall the indexer.
                        log.write(chunk)

    def _lines(self) -> list[str]:
        lines = re.split(r"[\r\n]+", self._tail.decode(errors="replace"))[-4 * _TAIL_LINES :]
        return [clean for line in lines if (clean := sanitise(line, 300).rstrip())]


def _set_aside(written: str, scratch: str, output: str) -> list[tuple[str, str]]:
    """Saves the file that the indexer insists on writing. Returns the renames that undo the run."""
    if os.path.islink(written):
        raise BuildError(f"{sanitise(written)} is a link, which the indexer would write through.")
    if not os.path.exists(written):
        return [(written, output)]
    previous = os.path.join(scratch, store.PREVIOUS)
    store.move(shutil.copy2(written, os.path.join(scratch, "staged")), previous)
    # The old index stays usable meanwhile. Backdating it makes `make` rebuild it.
    os.utime(written, (0, 0))
    return [(written, output), (previous, written)]
