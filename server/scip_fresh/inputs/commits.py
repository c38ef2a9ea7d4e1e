"""Reads what a commit holds, by workspace path and through submodules."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from scip_fresh.files.digests import ABSENT, UNPROVEN, digest_bytes
from scip_fresh.files.git import SUBMODULE, SYMLINK, Entry, Git, Unavailable
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.inputs.comparison import Record
from scip_fresh.inputs.scope import Scope


class Blob(NamedTuple):
    """A file in a commit, and the repository that holds it."""

    id: str
    repository: str
    is_link: bool


def files_at(tree: Tree, commit: str) -> dict[str, Blob] | Unavailable:
    """Returns the files of a commit."""
    return _files_at(tree, tree.absolute(tree.top), commit)


def files_moved(tree: Tree, old: str, new: str) -> dict[str, Blob] | Unavailable:
    """Returns what `new` holds for each file that `old` has otherwise. A deletion has no id."""
    return _files_moved(tree, tree.absolute(tree.top), old, new)


def contents(blobs: Mapping[str, Blob], paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
    """Yields each path with its blob's content, or None where a partial clone lacks it."""
    for repository, group in groupby(paths, key=lambda path: blobs[path].repository):
        batch = list(group)
        yield from zip(batch, Git(repository).blobs(blobs[p].id for p in batch), strict=True)


def checkout_digests(content: bytes) -> tuple[str, str]:
    """Returns the digests that a blob has on disk: as it is, and with CRLF line ends."""
    return digest_bytes(content), digest_bytes(_unix(content).replace(b"\n", b"\r\n"))


def record_at(
    scope: Scope, blobs: Mapping[str, Blob], is_document: Callable[[str], bool]
) -> Record:
    """Returns the inputs that a commit holds, with the digests that they would have on disk."""
    inputs: dict[str, str] = {}
    alternates: dict[str, str] = {}
    differing = []
    for path, blob in blobs.items():
        if is_document(path) or scope.role(path):
            inputs[path] = scope.digest(path)
            if blob.id != inputs[path] and not blob.is_link:
                differing.append(path)
    for path, content in contents(blobs, differing):
        if content is None:
            inputs[path] = UNPROVEN
        elif (on_disk := scope.tree.read(path)) is None or _unix(on_disk) != _unix(content):
            inputs[path], alternates[path] = checkout_digests(content)
    for path, blob in blobs.items():
        if blob.is_link and path in inputs:
            inputs[path] = _linked_digest(scope.tree, path, blobs) or inputs[path]
    documents = {path: inputs.pop(path) for path in list(inputs) if is_document(path)}
    return Record(documents, inputs, alternates)


def _linked_digest(tree: Tree, path: str, blobs: Mapping[str, Blob]) -> str | None:
    """Returns the commit's digest for a link whose target on disk is not the commit's."""
    [(_, link)] = contents(blobs, [path])
    destination = os.path.join(os.path.dirname(tree.absolute(path)), os.fsdecode(link or b""))
    target = relative(destination, tree.workspace)
    if target not in blobs or blobs[target].is_link:
        return None
    [(_, content)] = contents(blobs, [target])
    if content is None:
        return UNPROVEN
    return None if tree.digests.of(path) in checkout_digests(content) else digest_bytes(content)


def _unix(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")


def _files_at(tree: Tree, repository: str, commit: str) -> dict[str, Blob] | Unavailable:
    entries = Git(repository).tree(commit)
    if isinstance(entries, Unavailable):
        return entries
    return _blobs(tree, repository, {path: ("", entry) for path, entry in entries.items()})


def _files_moved(tree: Tree, repository: str, old: str, new: str) -> dict[str, Blob] | Unavailable:
    entries = Git(repository).differences(old, new)
    return entries if isinstance(entries, Unavailable) else _blobs(tree, repository, entries)


def _blobs(tree: Tree, repository: str, entries: dict[str, tuple[str, Entry]]) -> dict[str, Blob]:
    found: dict[str, Blob] = {}
    prefix = relative(repository, tree.workspace)
    for path, (old, entry) in entries.items():
        if entry.mode != SUBMODULE:
            name = relative(f"{repository}/{path}", tree.workspace) if prefix else path
            deleted = not entry.id.strip("0")
            found[name] = Blob(ABSENT if deleted else entry.id, repository, entry.mode == SYMLINK)
        elif os.path.lexists(f"{repository}/{path}/.git"):
            inner = os.path.join(repository, path)
            blobs = (
                _files_moved(tree, inner, old, entry.id)
                if old.strip("0")
                else _files_at(tree, inner, entry.id)
            )
            found |= {} if isinstance(blobs, Unavailable) else blobs
    return found
