"""Finds the files behind links to folders. Git lists only the link, and indexers follow it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

MOST_ENTRIES = 20_000
"""A link can lead to a disk full of data, so one that would pass this is left out."""


def files_behind(
    workspace: str, links: Iterable[str], is_skipped: Callable[[str], bool]
) -> list[str]:
    """Returns the files below these links, each spelled through its link."""
    found: list[str] = []
    for link in links:
        entries = list(islice(_entries(workspace, link, is_skipped), MOST_ENTRIES - len(found) + 1))
        # Half of a tree would be another half at the next look.
        if len(found) + len(entries) <= MOST_ENTRIES:
            found += entries
    return found


def _entries(workspace: str, link: str, is_skipped: Callable[[str], bool]) -> Iterator[str]:
    pending = [link]
    while pending:
        folder = pending.pop()
        with suppress(OSError), os.scandir(os.path.join(workspace, folder)) as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}"
                yield path
                if entry.is_dir(follow_symlinks=False):
                    if not entry.name.startswith(".") and not is_skipped(path):
                        pending.append(path)
