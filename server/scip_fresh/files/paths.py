"""Workspace paths: relative to its top, with `/`, and "" for the top itself."""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import takewhile

_HAS_DRIVES = os.name == "nt"


def join(folder: str, path: str) -> str:
    """Joins and normalises."""
    if not (path.startswith((".", "/")) or "/." in path or "//" in path or path.endswith("/")):
        return f"{folder}/{path}" if folder and path else folder or path
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def parent(path: str) -> str:
    """Returns the folder that holds `path`."""
    return path.rpartition("/")[0]


def is_outside(path: str) -> bool:
    """Returns whether the path, as spelled, leaves the workspace."""
    is_on_a_drive = _HAS_DRIVES and (path[1:2] == ":" or os.path.isabs(path))
    return path == ".." or path.startswith(("../", "/")) or is_on_a_drive


def on_disk(workspace: str, path: str) -> str:
    """Returns what `os.path.join` would, in a fifth of the time."""
    return os.path.join(workspace, path) if is_outside(path) else f"{workspace}{os.sep}{path}"


def within(folder: str, path: str) -> str | None:
    """Returns `path` relative to `folder`, if it lies below it."""
    if not folder:
        return None if is_outside(path) else path
    return path[len(folder) + 1 :] if path.startswith(folder + "/") else None


def upwards(folder: str, top: str = "") -> Iterator[str]:
    """Yields `folder`, then each folder above it, as far as `top`: "" or a run of `..`."""
    while folder and posixpath.basename(folder) != "..":
        yield folder
        folder = parent(folder)
    yield folder
    while posixpath.basename(top) == ".." and len(folder) < len(top):
        folder = prefix_of(folder) + ".."
        yield folder


def with_ancestors(folders: Iterable[str]) -> set[str]:
    """Adds the folders above these, as far as the workspace's top."""
    found: set[str] = set()
    for folder in folders:
        if folder not in found:
            found.update(takewhile(lambda above: above not in found, upwards(folder)))
    return found


def prefix_of(folder: str) -> str:
    """Returns what the paths below `folder` start with."""
    return f"{folder}/" if folder else ""


def is_at_or_below(path: str, folder: str) -> bool:
    """Returns whether `path` is `folder` or lies below it. Either may be outside the workspace."""
    return folder in upwards(path, top=folder)


def under(ordered: list[str], folder: str) -> list[str]:
    """Returns the paths below `folder`, from a sorted list."""
    if not folder:
        return ordered
    return ordered[bisect_left(ordered, folder + "/") : bisect_left(ordered, folder + "0")]
