"""Reads what a commit holds, by workspace path and through submodules."""

import codecs
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby
from typing import NamedTuple

from scip_fresh.files.digests import ABSENT, UNPROVEN, digest_bytes
from scip_fresh.files.git import SUBMODULE, SYMLINK, Entry, Git, Unavailable
from scip_fresh.files.lfs import pointer_to, stored_at
from scip_fresh.files.reading import content_of
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.inputs.comparison import Record
from scip_fresh.inputs.scope import Scope

_SHA256_DIGITS = 64
_IDENT = re.compile(rb"\$Id: [0-9a-f]++ \$")


class Blob(NamedTuple):
    """A file in a commit, and the repository that holds it."""

    id: str
    repository: str
    path: str
    """From the top of that repository."""
    is_link: bool


def files_at(tree: Tree, commit: str) -> dict[str, Blob] | Unavailable:
    """Returns the files of a commit."""
    return _files_at(tree, tree.absolute(tree.top), commit)


def files_moved(tree: Tree, old: str, new: str) -> dict[str, Blob] | Unavailable:
    """Returns what `new` holds for each file that `old` has otherwise. A deletion has no id."""
    return _files_moved(tree, tree.absolute(tree.top), old, new)


def contents(
    blobs: Mapping[str, Blob], paths: Iterable[str], *, run_filters: bool = False
) -> Iterator[tuple[str, bytes | None]]:
    """Yields each path with its content: None where a partial clone or LFS has not fetched it."""
    for repository, group in groupby(paths, key=lambda path: blobs[path].repository):
        batch, git = list(group), Git(repository)
        git_folder = cache(git.common_folder)
        smudged = git.smudged({blobs[p].path: blobs[p].id for p in batch}) if run_filters else {}
        for path, blob in zip(batch, git.blobs(blobs[p].id for p in batch), strict=True):
            content = smudged.get(blobs[path].path, blob)
            stored = content and stored_at(content)
            yield path, content_of(f"{git_folder()}/{stored}") if stored else content


def checkout_digests(content: bytes) -> tuple[str, str]:
    """Returns the digests that a blob has on disk: as it is, and with CRLF line ends."""
    return digest_bytes(content), digest_bytes(_unix(content).replace(b"\n", b"\r\n"))


def record_at(
    scope: Scope,
    blobs: Mapping[str, Blob],
    is_document: Callable[[str], bool],
    *,
    run_filters: bool = False,
) -> Record:
    """Returns the inputs that a commit holds, with the digests that they would have on disk."""
    inputs: dict[str, str] = {}
    alternates: dict[str, str] = {}
    differing = []
    for path, blob in blobs.items():
        if is_document(path) or scope.role(path):
            inputs[path] = scope.digest(path)
            is_same = blob.id == inputs[path] or blob.is_link
            if not (is_same or _is_checkout_of(blob, scope.tree.read(path))):
                differing.append(path)
    for path, content in contents(blobs, differing, run_filters=run_filters):
        if content is None:
            # A blob's id is the digest that its file will have, unless checking out alters it.
            inputs[path] = blobs[path].id
        elif (on_disk := scope.tree.read(path)) is None or _unix(on_disk) != _unix(content):
            inputs[path], alternates[path] = checkout_digests(content)
    for path, blob in blobs.items():
        if blob.is_link and path in inputs:
            inputs[path] = _linked_digest(scope.tree, path, blobs) or inputs[path]
    documents = {path: inputs.pop(path) for path in list(inputs) if is_document(path)}
    return Record(documents, inputs, alternates)


def _is_checkout_of(blob: Blob, on_disk: bytes | None) -> bool:
    """Returns whether git would commit the file as this blob, which need not have been fetched."""
    if on_disk is None:
        return False
    algorithm = "sha256" if len(blob.id) == _SHA256_DIGITS else "sha1"
    return any(
        hashlib.new(
            algorithm, b"blob %d\0%b" % (len(form), form), usedforsecurity=False
        ).hexdigest()
        == blob.id
        for form in _committed_forms(on_disk)
    )


def _committed_forms(on_disk: bytes) -> Iterator[bytes]:
    """Yields what git makes of a file under each attribute: `text`, LFS, `ident` and UTF-16."""
    yield on_disk
    yield _unix(on_disk)
    yield pointer_to(on_disk)
    yield _IDENT.sub(b"$Id$", _unix(on_disk))
    if on_disk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield (as_utf8 := on_disk.decode("utf-16", "replace").encode())
        yield _unix(as_utf8)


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
            found[name] = Blob(
                ABSENT if deleted else entry.id, repository, path, entry.mode == SYMLINK
            )
        elif os.path.lexists(f"{repository}/{path}/.git"):
            inner = os.path.join(repository, path)
            blobs = (
                _files_moved(tree, inner, old, entry.id)
                if old.strip("0")
                else _files_at(tree, inner, entry.id)
            )
            found |= {} if isinstance(blobs, Unavailable) else blobs
    return found
