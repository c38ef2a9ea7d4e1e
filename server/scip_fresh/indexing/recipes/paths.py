"""What a path's name and place say about it."""

import re
from collections.abc import Iterator
from functools import cache
from posixpath import basename

from scip_fresh.evidence.paths import parent

# Projects in these folders are someone else's code, or data for tests and readers.
_ASIDE = re.compile(
    r"(?:^|/)(?:"
    r"_*(?:test[-_]?)?fixtures?_*|_*test[-_]?data_*|__mocks__|examples?|samples?"
    r"|_?vendor|vendored|third[-_]?party|3rdparty|node_modules|bower_components|site-packages|venv"
    r"|\.[^/]*)(?:/|$)",
    re.IGNORECASE,
)


def prefix_of(folder: str) -> str:
    """Returns what the paths below `folder` start with."""
    return f"{folder}/" if folder else ""


def is_within(path: str, folder: str) -> bool:
    """Returns whether `path` is `folder` or lies below it. Either may be outside the workspace."""
    return folder in upwards(path, top=folder)


def upwards(folder: str, top: str = "") -> Iterator[str]:
    """Yields `folder`, then each folder above it, no higher than the workspace's top or `top`."""
    while folder and basename(folder) != "..":
        yield folder
        folder = parent(folder)
    yield folder
    while basename(top) == ".." and len(folder) < len(top):
        folder = prefix_of(folder) + ".."
        yield folder


def is_aside(folder: str) -> bool:
    """Returns whether `folder` is, or is in, a fixture, example, vendored or hidden folder."""
    return _ASIDE.search(folder) is not None


def has_name(path: str, names: tuple[str, ...]) -> bool:
    """Returns whether a file has one of these names, each plain or `*.ext`."""
    name = path.rpartition("/")[2]
    _, dot, extension = name.rpartition(".")
    return name in names or f"*{dot}{extension}" in names


@cache
def endings(names: tuple[str, ...]) -> tuple[str, ...]:
    """Returns what the path of a file with one of these names ends with."""
    return tuple(name.removeprefix("*") for name in names)
