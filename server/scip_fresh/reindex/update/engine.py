"""Makes the documents that are due, and writes the updated index."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack
from functools import cache
from itertools import count
from typing import NamedTuple

from scip_fresh.indexers.node.launch import Order
from scip_fresh.indexers.trace import NodeTrace
from scip_fresh.model.coverage import ReportedGap
from scip_fresh.reindex.update.client import Client, Place
from scip_fresh.reindex.update.effects import Effects, differing_keys
from scip_fresh.reindex.update.facts import (
    NO_FACTS,
    CannotUpdateError,
    Facts,
    facts_of,
    key_for,
)
from scip_fresh.scip.splice import Pieces, splice
from scip_fresh.scip.wire import UnreadableIndexError, open_wire


class Updated(NamedTuple):
    """What an update did. Paths are relative to the project's folder."""

    documents: list[str]
    redone: set[str]
    gaps: list[ReportedGap]
    trace: NodeTrace
    index_digest: str


def update(
    client: Client, order: Order, index: str, changed: Collection[str], gaps: list[ReportedGap]
) -> Updated:
    """Writes an update of `index` to the order's output. Raises CannotUpdateError.

    `changed` names each file that was edited, added or removed since `index` was made, or since
    the client last saw it. `gaps` are those of `index`.
    """
    try:
        with ExitStack() as files:
            old = Pieces(files.enter_context(open_wire(index)))
            return _Update(client, order, index, old, files).run(changed, gaps)
    except UnreadableIndexError as error:
        raise CannotUpdateError(f"an index was of no use: {error}") from error


class _Update:
    def __init__(
        self, client: Client, order: Order, index: str, old: Pieces, files: ExitStack
    ) -> None:
        self._client = client
        self._order = order
        self._index = index
        self._old = old
        self._files = files
        self._old_facts: Callable[[str], Facts] = cache(self._read_old_facts)
        self._new: list[Pieces] = []
        self._new_facts: dict[str, Facts] = {}
        """These cover the documents that were made again, and those that have gone."""
        self._assumed: dict[str, Sequence[int]] = {}

    def run(self, changed: Collection[str], gaps: list[ReportedGap]) -> Updated:
        before, sources = self._old.documents.keys(), set(self._order["job"]["sources"])
        root = self._order["job"]["root"]
        gone = {path for path in changed if not os.path.exists(os.path.join(root, path))}
        others, documents = self._client.refresh(
            self._order, changed, added=sources - before, removed=gone & before, previous=before
        )
        now = set(documents)
        effects = Effects(before, self._old_facts)
        due = {*changed, *others, *(now ^ before)}
        reached: set[int] = set()
        for wave in count():
            self._new_facts |= dict.fromkeys(due - now, NO_FACTS)
            self._redo([path for path in documents if path in due], wave, reached, set(others))
            keys = (differing_keys(self._old_facts(path), self._new_facts[path]) for path in due)
            reached = effects.follow(set[int]().union(*keys))
            due = effects.documents_needing(reached) - self._new_facts.keys()
            due |= {path for path, was in self._assumed.items() if not reached.isdisjoint(was)}
            if not due:
                break
        gaps, trace = self._client.finish(gaps)
        unused = self._unused_externals(documents)
        digest = splice(
            self._order["output"],
            self._old,
            self._new,
            documents,
            lambda name: not unused or key_for(name) not in unused,
        )
        return Updated(documents, now & self._new_facts.keys(), gaps, trace, digest)

    def _redo(self, paths: list[str], wave: int, keys: set[int], afresh: set[str]) -> None:
        earlier = {p: place for p in paths if p not in afresh and (place := self._place_of(p))}
        part = f"{self._order['output']}.{wave}"
        self._assumed |= self._client.index(paths, earlier, keys, part)
        made = Pieces(self._files.enter_context(open_wire(part)))
        if list(made.documents) != paths:
            raise CannotUpdateError("the adapter made other documents than it was asked for")
        self._new.append(made)
        for path, document in made.documents.items():
            self._new_facts[path] = facts_of(document, self._order["maker"])

    def _place_of(self, path: str) -> Place | None:
        document = self._old.documents.get(path)
        self._old_facts(path)  # This refuses a document that another program made.
        return document and (self._index, document.start, document.end)

    def _read_old_facts(self, path: str) -> Facts:
        document = self._old.documents.get(path)
        return facts_of(document, self._order["maker"]) if document else NO_FACTS

    def _unused_externals(self, documents: Iterable[str]) -> set[int]:
        """Returns the external symbols whose last use this update has removed."""
        unused = set[int]().union(*(self._old_facts(path).externals for path in self._new_facts))
        for facts in self._new_facts.values():
            unused.difference_update(facts.externals)
        for path in documents:
            if unused and path not in self._new_facts:
                unused.difference_update(self._old_facts(path).externals)
        return unused
