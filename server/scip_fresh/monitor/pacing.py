"""Decides when to rescan, and when to try a new watcher."""

import math
import time
from collections import deque

_RESCAN_SHARE = 0.002
"""The share of the time that routine rescans take. One can keep two cores busy."""
_POLL_SHARE = 0.05
_SHORTEST_RESCAN_PERIOD = 5.0
_SHORTEST_POLL_PERIOD = 1.0
_WATCH_RETRY_PERIOD = 60.0
_DEATHS, _DEATHS_WINDOW = 8, 5.0


class Pacing:
    """Spaces rescans by what they cost. Times are on the monotonic clock."""

    def __init__(self) -> None:
        self.rescan_at = 0.0
        self._watch_at = 0.0
        self._deaths: deque[float] = deque(maxlen=_DEATHS)

    def doubt(self, after: float = 0.0) -> None:
        """Brings the next rescan forward."""
        self.rescan_at = min(self.rescan_at, time.monotonic() + after)

    def died(self) -> bool:
        """Notes a watcher's death. Returns whether another is worth starting now."""
        now = time.monotonic()
        self._deaths.append(now)
        hopeless = len(self._deaths) == _DEATHS and now - self._deaths[0] < _DEATHS_WINDOW
        self._watch_at = now + _WATCH_RETRY_PERIOD * hopeless
        self.doubt()
        return not hopeless

    def watcher_has_died(self) -> bool:
        """Returns whether any watcher ever has."""
        return bool(self._deaths)

    def should_start_watching(self) -> bool:
        """Returns whether this rescan is to set the watchers up."""
        return time.monotonic() >= self._watch_at

    def rescanned(self, started: float, *, watching: bool) -> None:
        """Plans the next rescan from the cost of this one."""
        now = time.monotonic()
        if watching:
            self.rescan_at = now + max(_SHORTEST_RESCAN_PERIOD, (now - started) / _RESCAN_SHARE)
            self._watch_at = math.inf
        else:
            self.rescan_at = now + max(_SHORTEST_POLL_PERIOD, (now - started) / _POLL_SHARE)
            if not now < self._watch_at < math.inf:
                self._watch_at = now + _WATCH_RETRY_PERIOD
