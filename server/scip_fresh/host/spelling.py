"""Gives each file one name on a disk that ignores case."""

import os
import sys
from functools import cache

from scip_fresh.host.files import as_git_spells

_MAY_IGNORE_CASE = sys.platform in ("darwin", "win32")


def as_disk_spells(root: str, paths: list[str]) -> list[str]:
    """Returns paths below `root` in the case that the disk shows, and each of them once.

    After a rename that changes only case, git lists the old name, the new one or both, and each
    of them opens the file. A path that does not exist stays as it is.
    """
    if not _MAY_IGNORE_CASE:
        return paths

    @cache
    def names_in(folder: str) -> dict[str, str]:
        try:
            names = list(map(as_git_spells, os.listdir(os.path.join(root, folder))))
        except (OSError, ValueError):
            names = []
        # Exact names win, since a disk on these systems may also be set to respect case.
        return {name.lower(): name for name in names} | {name: name for name in names}

    @cache
    def respelled(path: str) -> str:
        folder, separator, name = path.rpartition("/")
        folder = folder and respelled(folder)
        names = names_in(folder)
        return folder + separator + (names.get(name) or names.get(name.lower(), name))

    return list(dict.fromkeys(map(respelled, paths)))
