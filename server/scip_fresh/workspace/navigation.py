"""Finds the references in a file whose jump would now land wrong."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from scip_fresh.files.paths import is_outside, join, within
from scip_fresh.files.reading import read_file
from scip_fresh.host.files import relative
from scip_fresh.inputs.target import Target
from scip_fresh.model.wording import state_of
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError
from scip_fresh.scip.saved_contents import load_contents
from scip_fresh.workspace.snapshot import Judgement, Snapshot

if TYPE_CHECKING:
    from scip_fresh.scip.jumps.references import Misleading, ReferenceFinder


class Buffer(NamedTuple):
    """The unsaved text of an open file."""

    version: str
    content: bytes


class Jump(NamedTuple):
    """A misleading reference. Its `target` is a workspace path."""

    index_name: str
    reference: "Misleading"


def workspace_path(snapshot: Snapshot, absolute: str) -> str | None:
    """Returns the path by which the indexes know a file, which links may let go by several."""
    spellings = [relative(os.path.realpath(absolute), snapshot.workspace)]
    folder = absolute
    while folder != (folder := os.path.dirname(folder)):
        if os.path.realpath(folder) == snapshot.workspace:
            spellings.insert(0, relative(absolute, folder))
            break
    inside = [path for path in spellings if not is_outside(path)]
    known = (p for p in inside for j in snapshot.judgements if p in j.changes or j.is_source(p))
    return next(known, inside[0] if inside else None)


class Navigator:
    """Keeps each index open between questions. One thread uses it at a time."""

    def __init__(self) -> None:
        self._open: dict[str, tuple[object, IndexFile, ReferenceFinder]] = {}

    def wrong_jumps(
        self,
        snapshot: Snapshot,
        path: str,
        content: bytes,
        buffers: Mapping[str, Buffer],
        limit: int | None = None,
    ) -> list[Jump]:
        """Returns the misleading references in `content`, the text of the file at `path`."""
        jumps: dict[tuple[int, int], Jump] = {}
        for target, found in snapshot.indexes():
            usable = _can_navigate(target, found)
            if usable and found.is_source(path) and (found.changes or buffers):
                references = []
                for _ in range(2):  # The file may have been rewritten with the same bytes.
                    try:
                        references = self._in_index(
                            snapshot.workspace, target.root, found, path, content, buffers, limit
                        )
                        break
                    except UnreadableIndexError:
                        self._open.pop(found.path, None)
                for reference in references:
                    jumps.setdefault((reference.line, reference.start), Jump(found.name, reference))
        return [jumps[position] for position in sorted(jumps)][:limit]

    def affected(
        self,
        snapshot: Snapshot,
        path: str,
        before: Buffer | None,
        after: Buffer | None,
        files: Collection[str],
    ) -> set[str]:
        """Returns those of `files` whose wrong jumps can differ after an edit to `path`.

        A buffer of None stands for the file as it is on disk.
        """
        found: set[str] = set()
        for target, judged in snapshot.indexes():
            if not (_can_navigate(target, judged) and judged.is_source(path)):
                continue
            document_of = partial(_document_of, snapshot.workspace, target.root)
            try:
                index, finder = self._opened(snapshot.workspace, judged)
                if (edited := document_of(path)) not in index.documents:
                    continue
                if before and after:
                    symbols = finder.displaced(edited, *before) ^ finder.displaced(edited, *after)
                else:
                    symbols = finder.shared(edited)
                for file in files if symbols else ():
                    document = document_of(file)
                    if document in index.documents and finder.refers_to_any(document, symbols):
                        found.add(file)
            except UnreadableIndexError:
                return set(files)
        return found

    def prepare(self, snapshot: Snapshot, files: Collection[str]) -> None:
        """Opens the indexes of changed files and of these, so that the first question is quick."""
        paths = {found.path for found in snapshot.judgements}
        self._open = {path: opened for path, opened in self._open.items() if path in paths}
        for target, found in snapshot.indexes():
            if target.kind == "scip" and (found.changes or any(map(found.is_source, files))):
                with suppress(UnreadableIndexError):
                    self._opened(snapshot.workspace, found)

    def _opened(self, workspace: str, found: Judgement) -> "tuple[IndexFile, ReferenceFinder]":
        """Locates an index's documents, unless that is done."""
        # The decoder takes 21 ms to load, which the first verdict need not wait for.
        from scip_fresh.scip.jumps.references import ReferenceFinder

        absolute = join(workspace, found.path)
        version = found.index_digest
        if found.path not in self._open or self._open[found.path][0] != version:
            index = IndexFile(absolute, found.contents or load_contents(version))
            self._open[found.path] = version, index, ReferenceFinder(index)
        return self._open[found.path][1:]

    def _in_index(
        self,
        workspace: str,
        index_root: str,
        found: Judgement,
        path: str,
        content: bytes,
        buffers: Mapping[str, Buffer],
        limit: int | None,
    ) -> "list[Misleading]":
        index, finder = self._opened(workspace, found)
        document_of = partial(_document_of, workspace, index_root)

        def read(document: str) -> bytes | None:
            file = join(index_root, document)
            try:
                return (
                    buffers[file].content if file in buffers else read_file(join(workspace, file))
                )
            except OSError:
                return None

        versions = {file: found.versions.get(file, "") for file in found.changes}
        versions |= {file: buffer.version for file, buffer in buffers.items()}
        changed = {document_of(file): version for file, version in versions.items()}
        changed = {doc: version for doc, version in changed.items() if doc in index.documents}
        if not changed or document_of(path) not in index.documents:
            return []
        references = finder.misleading(document_of(path), content, changed, read, limit)
        return [found._replace(target=join(index_root, found.target)) for found in references]


def _can_navigate(target: Target, found: Judgement) -> bool:
    return target.kind == "scip" and state_of(found.freshness) not in ("missing", "broken")


def _document_of(workspace: str, index_root: str, file: str) -> str:
    if below := within(index_root, file):
        return below
    return relative(join(workspace, file), join(workspace, index_root)) if index_root else file
