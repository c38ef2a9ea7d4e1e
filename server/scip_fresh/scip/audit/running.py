"""Audits an index a little at a time, and again only where a file changes."""

import time
from collections.abc import Iterable

from scip_fresh.files.digests import ABSENT, digest_set
from scip_fresh.files.paths import join
from scip_fresh.files.tree import Tree
from scip_fresh.model.findings import Changed
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError


class RunningAudit:
    """The documents of an index that provably no longer describe their files."""

    def __init__(self, tree: Tree, index: IndexFile, root: str) -> None:
        self.index = index
        self.documents = document_paths(index, root)
        self.changes: dict[str, Changed] = {}
        self.fault: str | None = None
        """Why the index cannot be read, once a document has failed to decode."""
        self._tree = tree
        self._audited: dict[str, str] = {}
        self._pending = list(reversed(self.documents))
        self._urgent: set[str] = set()

    @property
    def finished(self) -> bool:
        """Returns whether every document has been held against its file as it is now."""
        return self.fault is not None or not (self._pending or self._urgent)

    def versions(self) -> dict[str, str]:
        """Returns the digest of each file that does not fit."""
        return {path: self._audited[path] or "deleted" for path in self.changes}

    def expected(self) -> str:
        """Returns a digest of the files that do not fit, as they are now."""
        return digest_set(self.versions().items())

    def update(self, paths: Iterable[str]) -> None:
        """Puts these files first in line."""
        self._urgent.update(path for path in paths if path in self.documents)

    def rescan(self) -> None:
        """Puts the files that changed since their audit in line again."""
        known = self._tree.digests.known.get
        self._urgent.update(path for path, was in self._audited.items() if known(path) != was)

    def work(self, deadline: float) -> None:
        """Audits until it has finished, or the monotonic clock passes `deadline`."""
        while not self.finished:
            path = self._urgent.pop() if self._urgent else self._pending.pop()
            try:
                try:
                    self._audit(path)
                except UnreadableIndexError:
                    # The file may only have been touched. If it was replaced, so is this audit.
                    self.index = IndexFile(self.index.path)
                    del self._audited[path]
                    self._audit(path)
            except UnreadableIndexError as error:
                self.fault = str(error)
            if time.monotonic() > deadline:
                return

    def _audit(self, path: str) -> None:
        digest = self._tree.digests.of(path)
        if self._audited.get(path) == digest:
            return
        self._audited[path] = digest
        self.changes.pop(path, None)
        content = self._tree.read(path)
        if (content is not None or digest == ABSENT) and (
            change := mismatch(self.index, self.documents[path], content)
        ):
            self.changes[path] = change


def document_paths(index: IndexFile, root: str) -> dict[str, str]:
    """Maps the workspace path of each document to the path that the index uses."""
    return {join(root, document): document for document in index.documents}


def mismatch(index: IndexFile, document: str, content: bytes | None) -> Changed | None:
    """Returns how a document provably fails to describe `content`, which is None if absent."""
    # The decoder takes 21 ms to load, and the check of a stamped index needs none.
    from scip_fresh.scip.audit.fit import fits, may_be_absent

    if content is None:
        return None if may_be_absent(index, document) else Changed("deleted", "source")
    return None if fits(index, document, content) else Changed("modified", "source")
