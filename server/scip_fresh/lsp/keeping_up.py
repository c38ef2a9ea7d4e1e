"""Tells whether `onSave` is keeping up, so that the moment after a save does not show as stale."""

import asyncio
from collections.abc import Callable

_TIME_TO_START = 2.0
_TIME_TO_FINISH = 15.0


class KeepingUp:
    """Is active from the moment that an index falls behind, for as long as a re-index is due."""

    def __init__(self, on_lapse: Callable[[], None]) -> None:
        self.is_active = False
        self._on_lapse = on_lapse
        self._timer: asyncio.TimerHandle | None = None
        self._was_busy: bool | None = None
        """None while nothing is behind."""

    def observe(self, *, behind: bool, busy: bool) -> None:
        """Takes in whether an index that `onSave` will re-index is behind, and whether a run is on.

        Each start and each end of a run gives it more time, unless its time has run out already.
        """
        if not (behind or (busy and self.is_active)):
            self.give_up()
            self._was_busy = None
        elif self._was_busy is None or (self.is_active and busy != self._was_busy):
            self.give_up()
            self.is_active, self._was_busy = True, busy
            seconds = _TIME_TO_FINISH if busy else _TIME_TO_START
            self._timer = asyncio.get_running_loop().call_later(seconds, self._lapse)

    def give_up(self) -> None:
        """Lets staleness show until the indexes are next fresh."""
        self.is_active = False
        if self._timer:
            self._timer.cancel()

    def _lapse(self) -> None:
        self.give_up()
        self._on_lapse()
