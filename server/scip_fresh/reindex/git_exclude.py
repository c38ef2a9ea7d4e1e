"""Keeps a new index out of `git status`."""

import os
import re

from scip_fresh.files.git import Git, Unavailable
from scip_fresh.host.files import relative


def exclude_from_git(index: str) -> bool:
    """Lists an index that git neither tracks nor ignores in `info/exclude`. Says if it did."""
    folder, name = os.path.split(index)
    git = Git(folder)
    if git.ignored([name]) != set() or git.tracks(name):
        return False
    top, common = git.top(), git.common_folder()
    if isinstance(top, Unavailable) or isinstance(common, Unavailable) or "\n" in index:
        return False
    path = relative(os.path.join(os.path.realpath(folder), name), top)
    line = os.fsencode("/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", path) + "\n")
    try:
        os.makedirs(os.path.join(common, "info"), exist_ok=True)
        with open(os.path.join(common, "info", "exclude"), "ab+") as file:
            file.seek(0)
            old = file.read()
            if line in old.splitlines(keepends=True):
                return False  # A `.gitignore` overrules it.
            file.write(line if old.endswith(b"\n") or not old else b"\n" + line)
    except OSError:
        return False  # A read-only `.git` is no reason to go without an index.
    return True
