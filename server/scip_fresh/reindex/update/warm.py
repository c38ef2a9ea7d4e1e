"""Keeps indexers loaded between updates, within limits that make them good citizens."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from scip_fresh.indexers.trace import NodeTrace
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.reindex.update.client import Client

MOST_ALIVE = 2
IDLE_SECONDS = 600.0
_MOST_GROWTH = 3
_MODEST_BYTES = 1 << 30
"""A process is replaced once it holds more than this, and has grown so many times over."""


@dataclass
class Indexer:
    """A running adapter, and what it knows."""

    client: Client
    started_as: object
    """Equal for two launches that one process can serve."""
    stamp: Stamp | None = None
    """The stamp of its last update, which describes the files as it has seen them."""
    _usual_memory: int = 0
    _largest_wave: int = 0
    """As it was when `_usual_memory` was taken."""
    _manifests: dict[str, tuple[str, set[str]]] = field(default_factory=dict)
    """The digest of each parsed file that it holds, and the keys that it has used."""

    def complete(self, trace: NodeTrace) -> NodeTrace:
        """Adds the earlier reading of each manifest of which the process has now used more."""
        for path, keys in trace["keys"].items():
            if path in trace["read"]:
                self._manifests[path] = trace["read"][path], set(keys)
            elif (held := self._manifests.get(path)) and not held[1].issuperset(keys):
                held[1].update(keys)
                trace["read"][path] = held[0]
        return trace

    def has_swollen(self) -> bool:
        """Returns whether the process has leaked so much that a new one is the better choice."""
        client = self.client
        # More work takes more memory, which is no leak.
        if not self._usual_memory or client.largest_wave > 2 * self._largest_wave:
            self._usual_memory, self._largest_wave = client.memory, client.largest_wave
        return client.memory > max(_MOST_GROWTH * self._usual_memory, _MODEST_BYTES)


class WarmIndexers:
    """The indexers of one server or `watch`. Any thread may use it.

    With `idle_seconds` at zero, each indexer ends with its update.
    """

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._changed = threading.Condition()
        self._idle: dict[tuple[str, str], tuple[Indexer, threading.Timer]] = {}
        """By workspace and index, the least recently used first."""
        self._in_use: dict[tuple[str, str], bool] = {}
        """Whether each may stay once it is given back."""

    @contextmanager
    def lend(
        self,
        key: tuple[str, str],
        fits: Callable[[Indexer], bool],
        start: Callable[[], Indexer],
        waiting: Callable[[], None],
    ) -> Iterator[Indexer]:
        """Yields the indexer for a workspace's index. It is ended if the block raises."""
        with self._changed:
            while len(self._in_use) >= MOST_ALIVE or key in self._in_use:
                waiting()
                self._changed.wait(0.1)
            indexer = self._take(key) if key in self._idle else None
            self._in_use[key] = self._idle_seconds > 0
            while len(self._idle) + len(self._in_use) > MOST_ALIVE:
                self._take(next(iter(self._idle))).client.close()
        succeeded = False
        try:
            if indexer and not (indexer.client.is_alive() and fits(indexer)):
                indexer.client.close()
                indexer = None
            indexer = indexer or start()
            yield indexer
            succeeded = True
        finally:
            self._take_back(key, indexer, succeeded)

    def close(self, workspace: str | None = None) -> None:
        """Ends the indexers of one workspace, or all. One that is at work ends when it is done."""
        with self._changed:
            for key in [key for key in self._idle if workspace in (None, key[0])]:
                self._take(key).client.close()
            self._in_use |= {key: False for key in self._in_use if workspace in (None, key[0])}

    def _take(self, key: tuple[str, str]) -> Indexer:
        indexer, timer = self._idle.pop(key)
        timer.cancel()
        return indexer

    def _take_back(self, key: tuple[str, str], indexer: Indexer | None, succeeded: bool) -> None:
        with self._changed:
            may_stay = self._in_use.pop(key) and succeeded
            if indexer and may_stay and not indexer.has_swollen():
                timer = threading.Timer(self._idle_seconds, self._expire, (key,))
                timer.daemon = True
                self._idle[key] = indexer, timer
                timer.start()
            elif indexer:
                indexer.client.close()
            self._changed.notify_all()

    def _expire(self, key: tuple[str, str]) -> None:
        with self._changed:
            if key in self._idle and self._idle[key][1] is threading.current_thread():
                self._take(key).client.close()
