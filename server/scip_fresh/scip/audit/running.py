"""Audits an index a little at a time, and again only where a file changes."""

import re
import time
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from scip_fresh.files.digests import ABSENT, digest_bytes, digest_file, digest_set
from scip_fresh.files.git import Unavailable
from scip_fresh.files.memo import recall, remember
from scip_fresh.files.paths import is_outside, join
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.model.findings import Changed
from scip_fresh.scip.by_products import without_by_products
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError
from scip_fresh.scip.saved_contents import save_contents

_DELETED = Changed("deleted", "source")
_MODIFIED = Changed("modified", "source")
_ON_THE_BUILD_MACHINE = re.compile(r"/|[A-Za-z]:/")
_WORTH_REMEMBERING = 100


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
        self._may_be_absent: set[str] | None = None
        self._index_digest = tree.digests.of(relative(index.path, tree.workspace))
        self._memo_key = f"{self._index_digest}-{_rules_digest()}"
        self._results: dict[str, tuple[str, bool]] = recall("audits", self._memo_key) or {}
        """For each document, the digest of the text it was last held against, and if that fit."""
        self._unsaved = 0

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
        """Puts the files that changed since their audit in line again, and those that are gone."""
        known = self._tree.digests.known.get
        self._urgent.update(p for p, was in self._audited.items() if not was or known(p) != was)
        self._may_be_absent = None  # The ignore rules may have changed.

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
            if not self.finished and time.monotonic() > deadline:
                return
        if self._unsaved >= _WORTH_REMEMBERING and not self.fault:
            self._save()

    def _audit(self, path: str) -> None:
        digest = self._tree.digests.of(path)
        if digest != ABSENT and self._audited.get(path) == digest:
            return
        self._audited[path] = digest
        self.changes.pop(path, None)
        if digest != ABSENT:
            if not self._fits(path, digest):
                self.changes[path] = _MODIFIED
            return
        if self._may_be_absent is None:
            self._may_be_absent = in_no_checkout(self._tree, self.documents)
        if path not in self._may_be_absent:
            self.changes[path] = _DELETED

    def _fits(self, path: str, digest: str) -> bool:
        document = self.documents[path]
        audited, fits = self._results.get(document, (ABSENT, True))
        if audited == digest:
            return fits
        content = self._tree.read(path)
        if content is None:
            return True
        fits = not mismatch(self.index, document, content)
        # The file may have changed since `digest` was taken.
        self._results[document] = digest_bytes(content), fits
        self._unsaved += 1
        return fits

    def _save(self) -> None:
        self._unsaved = 0
        digests, path = self._tree.digests, relative(self.index.path, self._tree.workspace)
        digests.refresh([path])
        if digests.of(path) == self._index_digest:
            remember(self._tree.workspace, "audits", self._memo_key, self._results)
            save_contents(self._tree.workspace, self._index_digest, self.index.contents)


def document_paths(index: IndexFile, root: str) -> dict[str, str]:
    """Maps the workspace path of each document but the build's by-products to the index's own."""
    documents = without_by_products(index.tool.name, index.documents)
    return {join(root, document): document for document in documents}


def in_no_checkout(tree: Tree, paths: Collection[str]) -> set[str]:
    """Returns the paths that prove nothing by being absent: ignored, or outside the repository."""
    absolute = set(filter(_ON_THE_BUILD_MACHINE.match, paths))
    unlisted = {path for path in paths if path not in tree.listing.files} - absolute
    inside = [path for path in unlisted if not is_outside(path)]
    top = tree.absolute(tree.top)
    above = [
        p for p in unlisted if is_outside(p) and not is_outside(relative(tree.absolute(p), top))
    ]
    ignored = tree.git.ignored(above) if above else set()
    expected = set(above) if isinstance(ignored, Unavailable) else set(above) - ignored
    return absolute | unlisted.difference(tree.listing.ignores.kept(inside), expected)


def mismatch(index: IndexFile, document: str, content: bytes | None) -> Changed | None:
    """Returns how a document fails to describe `content`, which is None for an absent file."""
    # The decoder takes 21 ms to load, and the check of a stamped index needs none.
    from scip_fresh.scip.audit.fit import fits

    if content is None:
        return _DELETED
    return None if fits(index, document, content) else _MODIFIED


@cache
def _rules_digest() -> str:
    """Identifies the code that audits, so that an upgrade believes no earlier result."""
    modules = Path(__file__).parents[1].rglob("*.py")
    return digest_set((module.name, digest_file(str(module))) for module in modules)[:16]
