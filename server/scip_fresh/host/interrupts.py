"""Lets Ctrl-C end a wait on every platform."""

import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

_Item = TypeVar("_Item")

# On Windows, Ctrl-C does not wake a thread that waits for a lock.
_LONGEST_WAIT = 0.2 if sys.platform == "win32" else None


def await_item(queue: "SimpleQueue[_Item]") -> _Item:
    """Waits for the next item in such a way that Ctrl-C ends the wait."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=_LONGEST_WAIT)
