"""Finds out what the commits between an indexed commit and HEAD did to the inputs."""

from collections.abc import Iterable
from functools import cached_property

from scip_fresh.files.digests import ABSENT
from scip_fresh.files.git import Unavailable
from scip_fresh.files.tree import Tree
from scip_fresh.inputs.commits import Blob, checkout_digests, contents, files_at, files_moved
from scip_fresh.inputs.comparison import Record
from scip_fresh.model.findings import Distance


class History:
    """Asks git lazily, and once: two commits never change. It belongs to one judge."""

    def __init__(self, tree: Tree, record: Record, indexed: str, head: str) -> None:
        self.indexed = indexed
        self.head = head
        self._tree = tree
        self._record = record
        self._brought: dict[str, bool] = {}

    @cached_property
    def distance(self) -> Distance:
        """Returns how HEAD stands to the indexed commit."""
        apart = self._tree.git.count_apart(self.indexed, self.head)
        if isinstance(apart, Unavailable):
            return Distance("gone")
        only_indexed, only_head = apart
        if not only_head:
            return Distance("before")
        if not only_indexed:
            return Distance("ahead", only_head)
        return (
            Distance("shallow") if self._tree.git.is_shallow() else Distance("diverged", only_head)
        )

    def brought(self, paths: Iterable[str]) -> frozenset[str]:
        """Returns those of these files that commits brought to content that was not indexed."""
        found, unsure = set(), []
        for path in paths:
            blob = self._moved.get(path)
            if blob is None or blob.is_link or self._record.accepts(path, blob.id):
                continue
            is_plain = blob.id in (ABSENT, self._tree.digests.known.get(path))
            if is_plain or not self._record.digest(path) or self._brought.get(path):
                found.add(path)
            elif path not in self._brought:
                unsure.append(path)
        # Line ends or the object format may be all that sets these blobs apart from the record.
        for path, content in contents(self._moved, unsure):
            self._brought[path] = content is None or not any(
                self._record.accepts(path, digest) for digest in checkout_digests(content)
            )
        return frozenset(found.union(filter(self._brought.get, unsure)))

    @cached_property
    def _moved(self) -> dict[str, Blob]:
        moved = files_moved(self._tree, self.indexed, self.head)
        if isinstance(moved, Unavailable):
            moved = files_at(self._tree, self.head)
        return {} if isinstance(moved, Unavailable) else moved
