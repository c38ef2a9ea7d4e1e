"""Says quickly whether `importlib.metadata` is worth the 35 ms that it takes to load and ask."""

import os
import sys
from functools import cache
from importlib.machinery import PathFinder


@cache
def may_have_entry_points(group: str) -> bool:
    """Returns False if all packages lie in plain folders, and none of them mentions the group."""
    finders = (finder for finder in sys.meta_path if finder is not PathFinder)
    if any(hasattr(finder, "find_distributions") for finder in finders):
        return True
    return any(_may_mention(place or ".", group.encode()) for place in sys.path)


def _may_mention(place: str, group: bytes) -> bool:
    try:
        names = os.listdir(place)
    except OSError:
        return os.path.isfile(place)  # It is an archive.
    for name in names:
        file = os.path.join(place, name, "entry_points.txt")
        if name.lower().endswith((".dist-info", "egg-info")) and os.path.isfile(file):
            try:
                with open(file, "rb") as content:
                    if group in content.read():
                        return True
            except OSError:
                continue
    return False
