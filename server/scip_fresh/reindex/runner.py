"""Runs an indexer to a temporary path, with a log, progress, a time-out and cancellation."""

import os
import re
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from scip_fresh.files.signatures import sign
from scip_fresh.host import supervisor
from scip_fresh.host.files import relative
from scip_fresh.indexers.job import Launch
from scip_fresh.indexers.started_programs import without_supplied_folders
from scip_fresh.inputs.target import Target
from scip_fresh.model.coverage import Gap
from scip_fresh.model.errors import BuildError, CancelledError
from scip_fresh.model.names import CONFIG_FILE
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store, trust
from scip_fresh.reindex.causes import cause_of, without_our_paths
from scip_fresh.reindex.in_place import InPlace
from scip_fresh.reindex.replaced import describe_copy
from scip_fresh.workspace.runs import LOGS, log_path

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
    consent: trust.Consent = "asked"

    def check_cancelled(self) -> None:
        """Raises CancelledError once the user has asked to stop."""
        if self.cancel.is_set():
            raise CancelledError("The re-index was cancelled. The old index is untouched.")


class IndexerFailedError(BuildError):
    """The indexer ran, and its log may say more. The message's first line stands by itself."""

    def __init__(self, cause: str, tail: list[str], log: str) -> None:
        lines = ["Its output ended:", *(f"  {line}" for line in tail)] if tail else []
        ending = f"The old index, if any, is untouched. The full log is {log}"
        super().__init__("\n".join([cause, *lines, ending]))
        self.tail = tail
        self.log = log


class Run:
    """One run of an indexer."""

    def __init__(self, workspace: str, target: Target, control: Control, log: str = "") -> None:
        self._workspace = workspace
        self._target = target
        self._control = control
        self._tail = b""
        self._log = log or log_path(target.path)
        self._scratch = ""
        self._gaps: tuple[Gap, ...] = ()

    def execute(self, launch: Launch, scratch: str, output: str) -> None:
        """Runs the command, which leaves its result at `output`. Raises if it does not succeed."""
        trust.require(self._workspace, self._target, self._control.consent)
        self._scratch, self._gaps = scratch, launch.gaps
        store.remove(output)
        os.makedirs(os.path.dirname(output), exist_ok=True)
        for path, text in launch.scratch_files.items():
            store.write(scratch, path, text.encode())
        store.state_folder(self._workspace, LOGS)
        log_file = os.path.join(self._workspace, self._log)
        store.remove(log_file)
        with open(log_file, "xb", buffering=0) as log, self._collecting(launch, output) as in_place:
            job = supervisor.Job(
                argv=launch.argv,
                cwd=os.path.join(self._workspace, self._target.root),
                env=without_supplied_folders(launch.env, self._workspace),
                low_priority=self._control.low_priority,
                scratch=scratch,
                in_place=in_place.paths if in_place else None,
                import_path=[path for path in sys.path if os.path.isabs(path)],
            )
            self._require_success(self._supervise(job, log, in_place))

    def _require_success(self, code: int | None) -> None:
        if code is None:
            raise self._failure(
                f"The indexer was stopped after {self._target.timeout:g} seconds. "
                f"If it needs longer, raise timeout in {CONFIG_FILE}."
            )
        if code:
            killed = code < 0 or 128 < code < 160
            how = f"was killed by signal {abs(code) % 128}" if killed else f"exited with {code}"
            cause = cause_of(self._lines(), self._gaps)
            raise self._failure(f"{cause} (the indexer {how})." if cause else f"The indexer {how}.")

    def failure(self, what: str) -> IndexerFailedError:
        """Returns the error for a run that ended well, but whose result is of no use."""
        cause = cause_of([], self._gaps)
        return self._failure(f"{cause} (the indexer {what})." if cause else f"The indexer {what}.")

    def _failure(self, summary: str) -> IndexerFailedError:
        summary = without_our_paths(summary, self._workspace, self._scratch)
        return IndexerFailedError(summary, self._lines()[-_TAIL_LINES:], self._log)

    @contextmanager
    def _collecting(self, launch: Launch, output: str) -> Iterator[InPlace | None]:
        """Brings what an indexer writes in place to `output`."""
        written = launch.writes
        if not written:
            yield None
        elif self._target.lies_outside:
            before = sign([written])
            yield None
            if sign([written]) != before and os.path.isfile(written):
                shutil.copyfile(written, output)
        else:
            is_index = written == os.path.normpath(os.path.join(self._workspace, self._target.path))
            aside = os.path.join(self._scratch, store.PREVIOUS if is_index else store.DISPLACED)
            in_place, result = InPlace(self._workspace, self._scratch, written, aside), None
            try:
                yield in_place
                result = output
            finally:
                for copy in in_place.finish(result):
                    self._control.say(describe_copy(relative(written, self._workspace), copy))

    def _supervise(
        self, job: supervisor.Job, log: IO[bytes], in_place: InPlace | None
    ) -> int | None:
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
                self._control.progress(self._target.name, elapsed, "".join(self._lines(1)))
                if in_place:
                    in_place.look(process.pid)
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

    def _lines(self, most: int = _TAIL_BYTES) -> list[str]:
        lines = re.split(r"[\r\n]+", self._tail.decode(errors="replace").rstrip())[-most:]
        plain = (without_our_paths(line[:2000], self._workspace, self._scratch) for line in lines)
        return [clean for line in plain if (clean := sanitise(line, 300).rstrip())]
