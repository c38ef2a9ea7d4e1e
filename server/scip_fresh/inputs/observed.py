"""The inputs that a traced run showed, beyond the content of the files that it read.

A stamp stores these. `observing` makes them from a trace, and `observed_changes` holds them
against the disk.
"""

import json
import os
import stat
from collections.abc import Iterable
from typing import NamedTuple

from scip_fresh.files.digests import digest_bytes
from scip_fresh.files.reading import kind_of
from scip_fresh.model.plain import Plain


class ListedFolder(NamedTuple):
    """A folder whose entries were listed."""

    folder: str
    endings: tuple[str, ...]
    """Only such names can matter. One that starts with `/` is a file in a subfolder, and one that
    starts with `!` is a subfolder that is passed over."""
    deep: bool
    """Whether a new subfolder would be listed in its turn."""
    names: tuple[str, ...]


class UsedKeys(NamedTuple):
    """The part of a manifest that was used."""

    keys: tuple[tuple[str, ...], ...]
    digest: str


class SourceSet(Plain):
    """How the sources that the indexer was given differ from the documents that it made."""

    undocumented: tuple[str, ...]
    guests: tuple[str, ...]
    """The documents of files that the project uses, but that are not among its sources."""
    exclude: tuple[str, ...]
    """The configuration's `exclude`, as it was."""


class Observed(Plain):
    """Paths are workspace paths or, for those far from the workspace, absolute."""

    entries: dict[str, str]
    """What `entry_at` gave for each path that was looked for, and for the folders on the way."""
    listings: tuple[ListedFolder, ...]
    manifests: dict[str, UsedKeys]
    code: dict[str, str]
    """The digest of the manifest of each package that the indexer is made of."""
    endings: tuple[str, ...]
    """How the names of the language's sources end."""
    folders_are_modules: bool
    sources: SourceSet | None = None
    """None for a `command`, which finds its sources by itself."""


def entry_at(path: str) -> str:
    """Returns "", "file" or "folder". For a link, that is followed by where the link leads."""
    try:
        mode = os.lstat(path).st_mode
        if stat.S_ISLNK(mode):
            return f"{kind_of(path)}:{os.readlink(path)}"
    except (OSError, ValueError):
        return ""
    return "folder" if stat.S_ISDIR(mode) else "file"


def kind_in(entry: str) -> str:
    """Returns what an entry is to a program that follows links."""
    return entry.partition(":")[0]


def digest_keys(path: str, content: bytes | None, keys: Iterable[tuple[str, ...]]) -> str | None:
    """Returns the digest of what a manifest holds at these keys, or None if it is malformed."""
    # The parsers take 5 ms to load, and only a manifest that was edited needs them.
    from scip_fresh.files.manifests import values_at

    values = None if content is None else values_at(path, content, keys)
    return None if values is None else digest_bytes(json.dumps(values, default=str).encode())
