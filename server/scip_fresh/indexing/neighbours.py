"""Keeps the files that go with a new index in step: git's exclude list and the slice."""

import json
import os
import re

from scip_fresh.evidence.git import Git, Unavailable
from scip_fresh.evidence.slices import read_slice
from scip_fresh.evidence.stamps import Stamp
from scip_fresh.host.files import relative
from scip_fresh.indexing import store
from scip_fresh.indexing.guard import inside
from scip_fresh.model.names import SCIP_SLICE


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


def update_slice(root: str, scratch: str, stamp: Stamp) -> None:
    """Rewrites the `scip` slice's keys for a new index, and keeps any others."""
    inside(root, os.path.dirname(SCIP_SLICE), "the folder")
    old = read_slice(root, "scip")[0]
    new = old | {
        "last_indexed_commit": stamp.commit or "",
        "files_indexed": len(stamp.documents),
        "files_in_repo": len(stamp.documents),
        "indexer_errors": 0,
        "last_indexed_at": stamp.indexed_at.isoformat(),
    }
    if new != old:
        content = json.dumps(new, indent=2).encode() + b"\n"
        store.write(scratch, os.path.join(root, SCIP_SLICE), content)
