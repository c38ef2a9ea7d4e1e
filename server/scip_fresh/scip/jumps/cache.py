"""A cache that is bounded by the weight of what it holds."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Cache(Generic[T]):
    """Holds one version of each key, and drops the least recently used past its capacity."""

    def __init__(self, capacity: int, weigh: Callable[[T], int]) -> None:
        self._entries: OrderedDict[str, tuple[Hashable, T, int]] = OrderedDict()
        self._room = capacity
        self._weigh = weigh

    def get(self, key: str, build: Callable[[], T], version: Hashable = None) -> T:
        """Returns the value for this version of the key, building it if it is not held."""
        entry = self._entries.get(key)
        if entry and entry[0] == version:
            self._entries.move_to_end(key)
            return entry[1]
        value = build()
        if entry := self._entries.pop(key, None):
            self._room += entry[2]
        weight = self._weigh(value)
        self._room -= weight
        # The new value stays even if it alone is too heavy: it is about to be asked for again.
        while self._room < 0 and self._entries:
            self._room += self._entries.popitem(last=False)[1][2]
        self._entries[key] = version, value, weight
        return value
