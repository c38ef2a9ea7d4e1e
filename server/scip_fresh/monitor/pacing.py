"""Decides when to rescan, and when to try a new watcher."""

import math
from collections import deque

from scip_fresh.monitor.messages import Clock

_RESCAN_SHARE = 0.002
"""The share of the time that routine rescans take. One can keep two cores busy."""
_POLL_SHARE = 0.05
_SHORTEST_RESCAN_PERIOD = 5.0
_LONGEST_RESCAN_PERIOD, _MANY_FILES = 20.0, 10_000
"""A change that raises no event waits no longer than this. Past so many files, it grows in step."""
_SHORTEST_POLL_PERIOD = 1.0
_WATCH_RETRY_PERIOD = 60.0
_DEATHS, _DEATHS_WINDOW = 8, 5.0


class Pacing:
    """Spaces rescans by what they cost."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.rescan_at = -math.inf
        self.reason = "the watches are not set up yet"
        """Why the next rescan is due."""
        self._watch_at = -math.inf
        self._deaths: deque[float] = deque(maxlen=_DEATHS)

    def doubt(self, reason: str, after: float = 0.0) -> None:
        """Brings the next rescan forward."""
        self.reason = reason
        self.rescan_at = min(self.rescan_at, self._clock() + after)

    def died(self) -> bool:
        """Notes a watcher's death. Returns whether another is worth starting now."""
        now = self._clock()
        self._deaths.append(now)
        hopeless = len(self._deaths) == _DEATHS and now - self._deaths[0] < _DEATHS_WINDOW
        self._watch_at = now + _WATCH_RETRY_PERIOD * hopeless
        self.doubt("a watcher died")
        return not hopeless

    def watcher_has_died(self) -> bool:
        """Returns whether any watcher ever has."""
        return bool(self._deaths)

    def should_start_watching(self) -> bool:
        """Returns whether this rescan is to set the watchers up."""
        return self._clock() >= self._watch_at

    def rescanned(self, started: float, files: int, *, watching: bool) -> None:
        """Plans the next rescan from the cost of this one."""
        now = self._clock()
        self.reason = "the timer ran out"
        if watching:
            period = max(_SHORTEST_RESCAN_PERIOD, (now - started) / _RESCAN_SHARE)
            self.rescan_at = now + min(period, _LONGEST_RESCAN_PERIOD * max(files / _MANY_FILES, 1))
            self._watch_at = math.inf
        else:
            self.rescan_at = now + max(_SHORTEST_POLL_PERIOD, (now - started) / _POLL_SHARE)
            if not now < self._watch_at < math.inf:
                self._watch_at = now + _WATCH_RETRY_PERIOD
