"""Re-indexes unasked, for a user who has turned that on and approved the workspace."""

import logging
import math
import threading
import time
from collections.abc import Callable
from typing import Literal

from scip_fresh.files.git import Git
from scip_fresh.inputs.target import Target
from scip_fresh.model.verdicts import CommitsBehind, Stale
from scip_fresh.model.wording import state_of
from scip_fresh.monitor.messages import Update
from scip_fresh.monitor.monitor import Monitor
from scip_fresh.monitor.retries import Retries
from scip_fresh.reindex.trust import approvals
from scip_fresh.workspace.snapshot import Judgement

Mode = Literal["off", "onHeadChange", "onIdle", "onSave"]
NOT_APPROVED = "index_health.automatic_not_approved"

_QUIET = {"onHeadChange": 1.0, "onSave": 0.05}
_RETRY_PERIOD = 1.0
_WAIT_AFTER_A_FAULT = 30.0

_log = logging.getLogger(__name__)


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
        self._suspended = False
        self._owed: set[str] = set()
        """The indexes that were stale when HEAD last moved, and have been since."""
        self._retries: dict[str, Retries] = {}
        self._running = True
        threading.Thread(target=self._run, name="automatic", daemon=True).start()

    def configure(self, mode: Mode, delay: float) -> None:
        """Sets when to re-index. `delay` is the quiet spell of `onIdle`, in seconds."""
        self._mode, self._delay = mode, delay
        self._wake.set()

    def observe(self, update: Update) -> None:
        """Takes in the monitor's news."""
        last, stale = self._latest, _stale(update)
        if last:
            self._head_moved |= update.snapshot.commit != last.snapshot.commit
        else:
            verdicts = [found.freshness for found in update.snapshot.judgements]
            reasons = [verdict.reason for verdict in verdicts if isinstance(verdict, Stale)]
            self._head_moved = any(isinstance(reason, CommitsBehind) for reason in reasons)
        self._owed.intersection_update(stale)
        for path in self._retries.keys() - stale.keys():
            self._retries.pop(path, None)
        if not last or _edits(update) != _edits(last):
            self._changed_at, self._suspended = time.monotonic(), False
            if last and not (update.busy or last.busy):
                self._saw_user()
        self._latest = update
        if self._mode != "off":
            self._wake.set()

    def postpone(self) -> None:
        """Notes that the user is typing, which starts the quiet spell of `onIdle` again."""
        self._saw_user()
        if self._mode == "onIdle":
            self._changed_at = time.monotonic()

    def suspend(self) -> None:
        """Starts no run until something changes again. A cancelled run is no failure."""
        self._suspended = True
        self._retries.clear()

    def stop(self) -> None:
        """Starts no further run."""
        self._running = False
        self._wake.set()

    def _saw_user(self) -> None:
        for retries in list(self._retries.values()):
            retries.saw_user()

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
                wait = _WAIT_AFTER_A_FAULT

    def _consider(self) -> float:
        """Runs what is due, and returns how long to wait before looking again."""
        update, now = self._latest, time.monotonic()
        if self._mode == "off":
            self._monitor.remark(NOT_APPROVED, None)
        if self._mode == "off" or not update or update.busy or self._suspended:
            return math.inf
        quiet_at = self._changed_at + _QUIET.get(self._mode, self._delay)
        if now < quiet_at:
            return quiet_at - now
        stale = _stale(update)
        if self._head_moved:
            self._head_moved, self._owed = False, set(stale)
        if self._mode == "onHeadChange":
            stale = {path: each for path, each in stale.items() if path in self._owed}
        if not stale:
            self._monitor.remark(NOT_APPROVED, None)
            return math.inf
        approved = approvals(update.snapshot.workspace)
        allowed = [
            each for each in stale.values() if approved.automatic and approved.allow(each[0])
        ]
        waiting = "Automatic re-indexing waits for approval."
        self._monitor.remark(NOT_APPROVED, waiting if len(allowed) < len(stale) else None)
        due = [
            (target, found)
            for target, found in allowed
            if self._retries.get(target.path, Retries()).next_run(found) <= now
        ]
        if due and not Git(update.snapshot.workspace).is_midway():
            self._run_once(due)
        return _RETRY_PERIOD

    def _run_once(self, due: list[tuple[Target, Judgement]]) -> None:
        counted = [self._retries.setdefault(target.path, Retries()) for target, _ in due]
        for retries, (_, found) in zip(counted, due, strict=True):
            retries.begin(found)
        try:
            self._reindex([target for target, _ in due])
        finally:
            for retries in counted:
                retries.ended = time.monotonic()


def _stale(update: Update) -> dict[str, tuple[Target, Judgement]]:
    """Returns the indexes that a run can help. It cannot help one that is merely incomplete.

    One that is stale only by this process's environment is left alone, or two processes would
    rebuild it in turns.
    """
    return {
        target.path: (target, found)
        for target, found in update.snapshot.indexes()
        if target.ours and state_of(found.freshness) == "stale"
        if (found.changes or not found.incomplete) and not found.only_here
    }


def _edits(update: Update) -> object:
    """Returns what differs between two updates when a file has changed or HEAD has moved."""
    return update.snapshot.commit, update.snapshot.contents()
