"""One watchfiles watcher on a thread of its own."""

import threading
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from watchfiles import Change
from watchfiles._rust_notify import RustNotify

# A change is delivered one to two steps after it happens. Each step wakes the thread, so they
# lengthen while nothing happens.
STEP_MS = 5
_RESTING_STEP_MS = 12
_REST_AFTER = 2.0
_LONGEST_BURST_MS = 50
_IDLE_MS = 250


class Event(NamedTuple):
    """Something happened at an absolute path."""

    path: str
    came_or_went: bool


class Watcher:
    """Delivers batches of events, or None once it has died. It is live when it is constructed.

    This uses the class beneath `watchfiles.watch`, which alone tells when the watch is up.
    """

    def __init__(
        self,
        folders: Collection[str],
        deliver: Callable[[list[Event] | None], None],
        *,
        recursive: bool,
        step_ms: int = STEP_MS,
    ) -> None:
        self._notify = RustNotify(list(folders), False, False, 0, recursive, False)
        self._deliver = deliver
        self._step_ms = step_ms
        self._retired = False
        threading.Thread(target=self._run, name="watcher", daemon=True).start()

    def retire(self) -> None:
        """Ends the watch, after delivering what it has already seen."""
        self._retired = True

    def _run(self) -> None:
        with self._notify:
            last, rest_at = False, 0.0
            while not last:
                last = self._retired
                try:
                    timeout = 1 if last else _IDLE_MS
                    step = self._step_ms if time.monotonic() < rest_at else _RESTING_STEP_MS
                    batch = self._notify.watch(_LONGEST_BURST_MS, step, timeout, None)
                except Exception:
                    return None if self._retired else self._deliver(None)
                if isinstance(batch, set):
                    rest_at = time.monotonic() + _REST_AFTER
                    self._deliver([Event(path, kind != Change.modified) for kind, path in batch])
        return None
