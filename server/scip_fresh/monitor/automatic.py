"""Re-indexes unasked, for a user who has turned that on and approved the workspace."""

import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from scip_fresh.files.git import Git
from scip_fresh.inputs.target import Target
from scip_fresh.model.verdicts import CommitsBehind, Fresh, Stale
from scip_fresh.model.wording import state_of
from scip_fresh.monitor.messages import Update
from scip_fresh.monitor.monitor import Monitor
from scip_fresh.reindex.trust import approvals

Mode = Literal["off", "onHeadChange", "onIdle"]
NOT_APPROVED = "index_health.automatic_not_approved"

_HEAD_QUIET = 1.0
_RETRY_PERIOD = 1.0
_FIRST_BACKOFF = 30.0
_LONGEST_BACKOFF = 1800.0

_log = logging.getLogger(__name__)


@dataclass
class _Pause:
    """How long an index waits after a run that did not make it fresh."""

    length: float = 0.0
    end: float = 0.0


class Automatic:
    """Decides when. `reindex` does the work, on this object's thread."""

    def __init__(self, monitor: Monitor, reindex: Callable[[list[Target]], None]) -> None:
        self._monitor = monitor
        self._reindex = reindex
        self._wake = threading.Event()
        self._mode: Mode = "off"
        self._delay = 0.0
        self._latest: Update | None = None
        self._changed_at = 0.0
        self._head_moved = False
        self._owed: set[str] = set()
        """The indexes that were stale when HEAD last moved, and have been since."""
        self._backoffs: dict[str, _Pause] = {}
        self._running = True
        threading.Thread(target=self._run, name="automatic", daemon=True).start()

    def configure(self, mode: Mode, delay: float) -> None:
        """Sets when to re-index. `delay` is the quiet spell, in seconds."""
        self._mode, self._delay = mode, delay
        self._wake.set()

    def observe(self, update: Update) -> None:
        """Takes in the monitor's news."""
        if self._latest:
            self._head_moved |= update.snapshot.commit != self._latest.snapshot.commit
        else:
            verdicts = [found.freshness for found in update.snapshot.judgements]
            reasons = [verdict.reason for verdict in verdicts if isinstance(verdict, Stale)]
            self._head_moved = any(isinstance(reason, CommitsBehind) for reason in reasons)
        self._latest, self._changed_at = update, time.monotonic()
        for target, found in update.snapshot.indexes():
            if isinstance(found.freshness, Fresh):
                self._backoffs.pop(target.path, None)
                self._owed.discard(target.path)
        if self._mode != "off":
            self._wake.set()

    def postpone(self) -> None:
        """Starts the quiet spell of `onIdle` again."""
        if self._mode == "onIdle":
            self._changed_at = time.monotonic()

    def stop(self) -> None:
        """Starts no further run."""
        self._running = False
        self._wake.set()

    def _run(self) -> None:
        wait = math.inf
        while True:
            self._wake.wait(None if wait == math.inf else wait)
            self._wake.clear()
            if not self._running:
                return
            try:
                wait = self._consider()
            except Exception:
                _log.exception("An automatic re-index failed.")
                wait = _FIRST_BACKOFF

    def _consider(self) -> float:
        """Runs what is due, and returns how long to wait before looking again."""
        update, now = self._latest, time.monotonic()
        if self._mode == "off" or not update or update.busy:
            if self._mode == "off":
                self._monitor.remark(NOT_APPROVED, None)
            return math.inf
        quiet = self._delay if self._mode == "onIdle" else _HEAD_QUIET
        if now < self._changed_at + quiet:
            return self._changed_at + quiet - now
        stale = _stale(update)
        if self._head_moved:
            self._head_moved, self._owed = False, set(stale)
        if self._mode == "onHeadChange":
            stale = {path: target for path, target in stale.items() if path in self._owed}
        if not stale:
            self._monitor.remark(NOT_APPROVED, None)
            return math.inf
        approved = approvals(update.snapshot.workspace)
        allowed = [t for t in stale.values() if approved.automatic and approved.allow(t)]
        waiting = "Automatic re-indexing waits for approval."
        self._monitor.remark(NOT_APPROVED, waiting if len(allowed) < len(stale) else None)
        due = [target for target in allowed if self._backoffs.get(target.path, _Pause()).end <= now]
        if due and not Git(update.snapshot.workspace).is_midway():
            self._run_once(due)
        return _RETRY_PERIOD

    def _run_once(self, targets: list[Target]) -> None:
        # Only a fresh verdict lifts a pause, so a run that fails or never settles cannot loop.
        pauses = [self._backoffs.setdefault(target.path, _Pause()) for target in targets]
        try:
            self._reindex(targets)
        finally:
            for pause in pauses:
                pause.length = min(2 * pause.length or _FIRST_BACKOFF, _LONGEST_BACKOFF)
                pause.end = time.monotonic() + pause.length


def _stale(update: Update) -> dict[str, Target]:
    indexes = update.snapshot.indexes()
    return {
        target.path: target for target, found in indexes if state_of(found.freshness) == "stale"
    }
