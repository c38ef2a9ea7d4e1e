"""Workspace paths: relative to its top, with `/`, and "" for the top itself."""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Iterator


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
    return path == ".." or path.startswith(("../", "/")) or os.path.isabs(path)


def within(folder: str, path: str) -> str | None:
    """Returns `path` relative to `folder`, if it lies below it."""
    if not folder:
        return None if is_outside(path) else path
    return path[len(folder) + 1 :] if path.startswith(folder + "/") else None


def ancestors(folder: str, top: str = "") -> Iterator[str]:
    """Yields the folders above `folder`, up to `top`: "" or a run of `..`."""
    while folder and not is_outside(folder):
        folder = parent(folder)
        yield folder
    for level in range(top.count("..")):
        yield "/".join([".."] * (level + 1))


def under(ordered: list[str], folder: str) -> list[str]:
    """Returns the paths below `folder`, from a sorted list."""
    if not folder:
        return ordered
    return ordered[bisect_left(ordered, folder + "/") : bisect_left(ordered, folder + "0")]


def names_in(root: str, folder: str) -> list[str]:
    """Returns the paths of a folder's entries, or none if it cannot be listed."""
    try:
        names = os.listdir(os.path.join(root, folder))
    except (OSError, ValueError):
        return []
    return sorted(f"{folder}/{name}" if folder else name for name in names)
