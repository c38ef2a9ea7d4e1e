"""Re-indexes unasked, for a user who has turned that on and approved the workspace."""

import logging
import math
import threading
import time
from collections.abc import Callable
from typing import Literal

from scip_fresh.evidence.git import Git
from scip_fresh.indexing.target import Target
from scip_fresh.indexing.trust import approvals
from scip_fresh.model.verdicts import CommitsBehind, Stale
from scip_fresh.model.wording import state_of
from scip_fresh.monitor.monitor import Monitor, Update

Mode = Literal["off", "onHeadChange", "onIdle"]
NOT_APPROVED = "index_health.automatic_not_approved"

_HEAD_QUIET = 1.0
_RETRY_PERIOD = 1.0
_FIRST_BACKOFF = 30.0
_LONGEST_BACKOFF = 1800.0

_log = logging.getLogger(__name__)


class Automatic:
    """Decides when. `rebuild` does the work, on this object's thread."""

    def __init__(self, monitor: Monitor, rebuild: Callable[[list[Target]], None]) -> None:
        self._monitor = monitor
        self._rebuild = rebuild
        self._wake = threading.Event()
        self._mode: Mode = "off"
        self._delay = 0.0
        self._latest: Update | None = None
        self._changed_at = 0.0
        self._head_moved = False
        self._backoffs: dict[str, tuple[float, float]] = {}
        """For each index that a run left stale: the length of its pause, and the end of it."""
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
        if self._mode != "off":
            self._wake.set()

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
        self._backoffs = {path: pause for path, pause in self._backoffs.items() if path in stale}
        self._head_moved &= bool(stale)
        if not stale or (self._mode == "onHeadChange" and not self._head_moved):
            self._monitor.remark(NOT_APPROVED, None)
            return math.inf
        approved = approvals(update.snapshot.root)
        allowed = [t for t in stale.values() if approved.automatic and approved.allow(t)]
        waiting = "Automatic re-indexing waits for approval: run `scip-fresh trust`."
        self._monitor.remark(NOT_APPROVED, waiting if len(allowed) < len(stale) else None)
        due = [target for target in allowed if self._backoffs.get(target.path, (0, 0))[1] <= now]
        if due and not Git(update.snapshot.root).is_midway():
            self._run_once(due, everything=len(due) == len(stale))
        return _RETRY_PERIOD

    def _run_once(self, targets: list[Target], *, everything: bool) -> None:
        self._head_moved &= not everything
        try:
            self._rebuild(targets)
        finally:
            # Whether it failed or its inputs keep changing, running again at once would loop.
            left = _stale(self._monitor.check().result())
            for path in left.keys() & {target.path for target in targets}:
                last = self._backoffs.get(path, (_FIRST_BACKOFF / 2, 0))[0]
                pause = min(2 * last, _LONGEST_BACKOFF)
                self._backoffs[path] = pause, time.monotonic() + pause
                self._head_moved = True


def _stale(update: Update) -> dict[str, Target]:
    indexes = update.snapshot.indexes()
    return {
        target.path: target for target, found in indexes if state_of(found.freshness) == "stale"
    }
