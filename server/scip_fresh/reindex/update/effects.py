"""Follows the effects of an edit from one document's facts to the next."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property

from scip_fresh.reindex.update.facts import Facts, key_for

_NEEDED_BY_ALL = key_for(b"*")


def differing_keys(old: Facts, new: Facts) -> set[int]:
    """Returns the keys that a document offers differently, or that now rest on other keys."""
    offers = set(zip(old.offered, old.digests, strict=True))
    offers.symmetric_difference_update(zip(new.offered, new.digests, strict=True))
    rests = set(zip(old.resting, old.rested_on, strict=True))
    rests.symmetric_difference_update(zip(new.resting, new.rested_on, strict=True))
    return {key for key, _ in offers | rests}


class Effects:
    """Says which documents of the old index rest on the keys that have changed.

    The old facts are enough: a key that rests on something new has changed itself. They are read
    only once a key has changed, which most edits never cause.
    """

    def __init__(self, documents: Collection[str], old_facts: Callable[[str], Facts]) -> None:
        self._documents = documents
        self._old_facts = old_facts
        self._changed: set[int] = set()

    def follow(self, keys: Iterable[int]) -> set[int]:
        """Takes more changed keys, and returns all the keys that they reach for the first time."""
        reached = set(keys) - self._changed
        pending = list(reached)
        while pending:
            for key in self._resting_on.get(pending.pop(), ()):
                if key not in reached and key not in self._changed:
                    reached.add(key)
                    pending.append(key)
        self._changed |= reached
        return reached

    def documents_needing(self, keys: set[int]) -> set[str]:
        """Returns the documents of the old index that need one of these keys."""
        if _NEEDED_BY_ALL in keys:
            return set(self._documents)
        if not keys:
            return set()
        return {p for p in self._documents if not keys.isdisjoint(self._old_facts(p).needs)}

    @cached_property
    def _resting_on(self) -> dict[int, list[int]]:
        """Maps each key to those that rest on it."""
        found = defaultdict(list)
        for facts in map(self._old_facts, self._documents):
            for key, base in zip(facts.resting, facts.rested_on, strict=True):
                found[base].append(key)
        return found
