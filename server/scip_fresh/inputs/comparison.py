"""Holds the inputs on disk against a record of them, in full or one file at a time."""

from collections.abc import Collection, Iterable, Mapping
from itertools import compress, filterfalse, islice
from operator import ne
from typing import NamedTuple

from scip_fresh.files.digests import ABSENT, UNREADABLE, digest_set
from scip_fresh.inputs.observed import Observed, digest_keys
from scip_fresh.inputs.observed_changes import ObservedChanges
from scip_fresh.inputs.packages import by_package
from scip_fresh.inputs.scope import Scope
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.model.findings import Changed
from scip_fresh.model.report import ChangeKind, Role

_STRIDE = 8192
"""So many files are compared with no bytecode run, and so with no turn for another thread."""


class Record(NamedTuple):
    """An index's inputs, as a stamp or a commit gives them."""

    documents: Mapping[str, str]
    others: Mapping[str, str]
    alternates: Mapping[str, str]
    observed: Observed | None = None

    @classmethod
    def of(cls, stamp: Stamp) -> "Record":
        """Returns the inputs that a stamp holds."""
        return cls(stamp.documents, stamp.others, stamp.alternates, stamp.observed)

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
        self.unreadable: set[str] = set()
        self.inputs_digest = recorded_digest
        self.now: dict[str, str] = {}
        """The digest of each changed file."""
        self._files: dict[str, Changed] = {}
        observed = record.observed
        self.observed = ObservedChanges(scope.tree, observed) if observed else None
        given = observed.sources if observed else None
        self._guests = frozenset(given.guests if given else ())
        self._undocumented = frozenset(given.undocumented if given else ())
        self._knows_sources = given is not None
        known = scope.tree.digests.known.get
        for inputs in (record.documents, record.others):
            paths, differs = iter(inputs), map(ne, inputs.values(), map(known, inputs))
            for _ in range(0, len(inputs), _STRIDE):
                self._update(compress(islice(paths, _STRIDE), differs))
        unrecorded = filterfalse(record.documents.__contains__, scope.candidates())
        self._update(filterfalse(record.others.__contains__, unrecorded))
        if given:
            listed = scope.tree.listing.files
            same_rules = given.exclude == scope.roles.excluded.lines
            self._update(filterfalse((listed if same_rules else ()).__contains__, record.documents))
            self._update(self._guests | (record.others.keys() & listed))

    @property
    def changes(self) -> dict[str, Changed]:
        """Returns all that differs. An installed package is one change, whatever changed in it."""
        if not self.observed:
            return self._files
        return by_package(self._files | self.observed.changes(self._files))

    def is_blind(self) -> bool:
        """Returns whether the patterns were edited to match none of the recorded inputs."""
        documents, others = self.record.documents, self.record.others
        return bool(others) and not (documents or any(map(self._covers, others)))

    def update(self, paths: Collection[str]) -> None:
        """Compares these files again."""
        self._update(paths)
        if self.observed:
            self.observed.update(paths)

    def _update(self, paths: Iterable[str]) -> None:
        for path in paths:
            if self._covers(path):
                self._compare(path)

    def _covers(self, path: str) -> bool:
        observed = self.record.observed
        if path in self.record.documents:
            return True
        if path in self.record.others:
            return observed is not None or self.scope.role(path) is not None
        # A marker that the run did not read matters only by being there.
        is_entry = self._knows_sources and observed and observed.entries.get(path)
        return self.scope.includes(path) and not is_entry

    def _compare(self, path: str) -> None:
        recorded, now = self.record.digest(path), self.scope.digest(path)
        self.unreadable.discard(path)
        if now == UNREADABLE:
            self.unreadable.add(path)
        if now == UNREADABLE or self.record.accepts(path, now) or self._has_the_used_keys(path):
            now = recorded
        change: ChangeKind = "deleted" if now == ABSENT else "modified" if recorded else "added"
        moved = self._joined_or_left(path) if now and recorded else None
        before = self.now.pop(path, recorded)
        if now != before:
            self.inputs_digest = digest_set([(path, before), (path, now)], self.inputs_digest)
        if now == recorded and not moved:
            self._files.pop(path, None)
        else:
            self.now[path] = now
            self._files[path] = Changed(moved or change, self._role(path))

    def _has_the_used_keys(self, path: str) -> bool:
        used = self.record.observed.manifests.get(path) if self.record.observed else None
        return (
            used is not None
            and digest_keys(path, self.scope.tree.read(path), used.keys) == used.digest
        )

    def _joined_or_left(self, path: str) -> ChangeKind | None:
        """Says whether ignore rules or `exclude` have made a file a source, or unmade it one."""
        if not self._knows_sources:
            return None
        is_source = path in self.scope.tree.listing.files and self.scope.role(path) == "source"
        if path in self.record.documents and path not in self._guests:
            return None if is_source else "deleted"
        if path in self._guests and self.scope.roles.excludes(path):
            return "deleted"
        return "added" if is_source and path not in self._undocumented else None

    def _role(self, path: str) -> Role:
        observed = self.record.observed
        is_code = path in self.record.documents or not observed or path.endswith(observed.endings)
        return self.scope.role(path) or ("source" if is_code else "config")
