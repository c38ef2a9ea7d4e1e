"""Holds the inputs on disk against a record of them, in full or one file at a time."""

from collections.abc import Iterable, Mapping
from itertools import compress, filterfalse, islice
from operator import ne
from typing import NamedTuple

from scip_fresh.files.digests import ABSENT, UNREADABLE, digest_set
from scip_fresh.inputs.scope import Scope
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.model.findings import Changed
from scip_fresh.model.report import ChangeKind

_STRIDE = 8192
"""So many files are compared with no bytecode run, and so with no turn for another thread."""


class Record(NamedTuple):
    """The digests of an index's inputs, as a stamp or a commit gives them."""

    documents: Mapping[str, str]
    others: Mapping[str, str]
    alternates: Mapping[str, str]

    @classmethod
    def of(cls, stamp: Stamp) -> "Record":
        """Returns the inputs that a stamp holds."""
        return cls(stamp.documents, stamp.others, stamp.alternates)

    def digest(self, path: str) -> str:
        """Returns the recorded digest of a file."""
        return self.documents.get(path) or self.others.get(path, ABSENT)

    def accepts(self, path: str, digest: str) -> bool:
        """Returns whether this is the content that was indexed."""
        return digest in (self.digest(path), self.alternates.get(path))


class Comparison:
    """The inputs that differ from their record.

    A recorded file stays an input even if git comes to ignore it: its bytes still count.
    """

    def __init__(self, scope: Scope, record: Record, recorded_digest: str = "0") -> None:
        self.scope = scope
        self.record = record
        self.changes: dict[str, Changed] = {}
        self.unreadable: set[str] = set()
        self.inputs_digest = recorded_digest
        self.now: dict[str, str] = {}
        """The digest of each changed file."""
        known = scope.tree.digests.known.get
        for inputs in (record.documents, record.others):
            paths, differs = iter(inputs), map(ne, inputs.values(), map(known, inputs))
            for _ in range(0, len(inputs), _STRIDE):
                self.update(compress(islice(paths, _STRIDE), differs))
        unrecorded = filterfalse(record.documents.__contains__, scope.candidates())
        self.update(filterfalse(record.others.__contains__, unrecorded))

    def covers(self, path: str) -> bool:
        """Returns whether the file is an input."""
        if path in self.record.documents:
            return True
        if path in self.record.others:
            return self.scope.role(path) is not None
        return self.scope.includes(path)

    def is_blind(self) -> bool:
        """Returns whether the patterns were edited to match none of the recorded inputs."""
        return not (self.record.documents or any(map(self.covers, self.record.others)))

    def update(self, paths: Iterable[str]) -> None:
        """Compares these files again."""
        for path in paths:
            if self.covers(path):
                self._compare(path)

    def _compare(self, path: str) -> None:
        recorded, now = self.record.digest(path), self.scope.digest(path)
        self.unreadable.discard(path)
        if now == UNREADABLE:
            self.unreadable.add(path)
        if now == UNREADABLE or self.record.accepts(path, now):
            now = recorded
        before = self.now.pop(path, recorded)
        if now != before:
            self.inputs_digest = digest_set([(path, before), (path, now)], self.inputs_digest)
        if now == recorded:
            self.changes.pop(path, None)
            return
        self.now[path] = now
        change: ChangeKind = "deleted" if now == ABSENT else "modified" if recorded else "added"
        self.changes[path] = Changed(change, self.scope.role(path) or "source")
