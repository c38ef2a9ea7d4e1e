"""Keeps recent indexes, so that going back to an indexed state needs no indexer.

An entry is a stamp, `KEY.STATE.json`, and its index, `KEY.STATE.index`. An update's index is named
`KEY.STATE.BRANCH.index`, and competes only with that branch's other updates.
"""

import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from scip_fresh.files.digests import UNPROVEN, digest_bytes, digest_file
from scip_fresh.files.reading import content_of, paths_in
from scip_fresh.inputs.stamps import (
    MAX_STAMP_BYTES,
    Stamp,
    decode_stamp,
    kept_entry,
    stamp_key,
)
from scip_fresh.model.names import CACHE, STAMPS
from scip_fresh.reindex import store
from scip_fresh.reindex.replaced import FORMAT_1_ENDING

KEPT_FOR_EACH_INDEX = 10
"""So many full runs are kept, and the updates of so many branches."""
UPDATES_FOR_EACH_BRANCH = 4
MAX_CACHE_BYTES = 2 << 30


class Earlier(NamedTuple):
    """An index that was made before, and may be of use again."""

    workspace: str
    stamp: Stamp
    file: str
    is_kept: bool
    """False for the index that is in place."""


def keep(workspace: str, scratch: str, stamp: Stamp, built: str, branch: str | None) -> None:
    """Copies an index into the cache. A link would not do: indexers truncate in place."""
    proven = UNPROVEN not in (*stamp.documents.values(), *stamp.others.values())
    if not proven or stamp.may_have_failed_by_chance or os.path.getsize(built) > MAX_CACHE_BYTES:
        return
    store.state_folder(workspace, CACHE)
    entry = os.path.join(workspace, kept_entry(stamp, stamp.inputs_digest))
    group = f".{digest_bytes(os.fsencode(branch or ''))[:16]}" if stamp.built == "updated" else ""
    staged = os.path.join(scratch, "copy")
    try:
        for index in _kept_indexes(workspace):
            if _entry_of(index) == entry:
                store.remove(index)
        os.replace(shutil.copyfile(built, staged), f"{entry.removesuffix('.json')}{group}.index")
        # A stamp has a checksum, so one that a crash cuts short is simply passed over.
        with open(staged, "wb") as file:
            file.write(stamp.encoded)
        os.replace(staged, entry)
        _prune(workspace)
    except OSError:
        store.remove(staged)  # With no room for a copy, there may still be room for the index.


def kept_in(workspace: str, index_path: str, digests: Collection[str] = ()) -> Iterator[Earlier]:
    """Yields the kept indexes, the most recently used first.

    A stamp that lacks one of `digests` is left out, which takes far less time than parsing it.
    """
    for index in _kept_indexes(workspace):
        if os.path.basename(index).startswith(f"{stamp_key(index_path)}."):
            if stamp := _stamp_at(_entry_of(index), index_path, digests):
                yield Earlier(workspace, stamp, index, is_kept=True)


def in_place(workspace: str, index_path: str) -> Iterator[Earlier]:
    """Yields the index that is in use, with each stamp that may be its own."""
    for path in paths_in(workspace, STAMPS):
        if path.startswith(f"{STAMPS}/{stamp_key(index_path)}."):
            if stamp := _stamp_at(os.path.join(workspace, path), index_path, ()):
                yield Earlier(workspace, stamp, os.path.join(workspace, index_path), is_kept=False)


def copy_out(earlier: Earlier, output: str, workspace: str) -> bool:
    """Copies an index for a workspace, and says whether its bytes are whole.

    The workspace's own kept index counts as used, or is dropped if it is damaged.
    """
    os.makedirs(os.path.dirname(output), exist_ok=True)
    index, is_whole = earlier.file, False
    with suppress(FileNotFoundError, PermissionError):  # Another worktree may have dropped it.
        if os.path.isfile(index) and not os.path.islink(index):
            is_whole = digest_file(shutil.copyfile(index, output)) == earlier.stamp.index_digest
    if earlier.is_kept and earlier.workspace == workspace:
        store.state_folder(workspace, CACHE)
        if not is_whole:
            _drop(index)
        with suppress(FileNotFoundError):
            os.utime(index)
    return is_whole


def _stamp_at(path: str, index_path: str, digests: Collection[str]) -> Stamp | None:
    content = content_of(path, MAX_STAMP_BYTES)
    if not content or not all(digest.encode() in content for digest in digests):
        return None
    stamp = decode_stamp(content)
    return stamp if isinstance(stamp, Stamp) and stamp.path == index_path else None


def _kept_indexes(workspace: str) -> dict[str, int]:
    """Returns the size of each kept index by its absolute path, the most recently used first."""
    found = {}
    for path in paths_in(workspace, CACHE):
        if path.endswith(".index") and not path.endswith(FORMAT_1_ENDING):
            with suppress(FileNotFoundError):  # The re-index of another project may be pruning.
                found[os.path.join(workspace, path)] = os.lstat(os.path.join(workspace, path))
    return {
        path: found[path].st_size for path in sorted(found, key=lambda p: -found[p].st_mtime_ns)
    }


def _entry_of(index: str) -> str:
    folder, name = os.path.split(index)
    return os.path.join(folder, ".".join([*name.split(".")[:2], "json"]))


def _drop(index: str) -> None:
    store.remove(_entry_of(index))
    store.remove(index)


def _prune(workspace: str) -> None:
    """Drops the least recently used entries past any limit."""
    sizes = _kept_indexes(workspace)
    counts = Counter[tuple[str, ...]]()
    branches: dict[str, list[str]] = defaultdict(list)
    superseded: dict[str, bool] = {}
    for index in sizes:
        parts = os.path.basename(index).split(".")
        key, branch = parts[0], parts[2:-1]
        counts[key, *branch] += 1
        place = counts[key, *branch]
        if branch and place == 1:
            branches[key] += branch
        is_recent = not branch or branch[0] in branches[key][:KEPT_FOR_EACH_INDEX]
        if is_recent and place <= (UPDATES_FOR_EACH_BRANCH if branch else KEPT_FOR_EACH_INDEX):
            superseded[index] = bool(branch) and place > 1
        else:
            _drop(index)
    room = MAX_CACHE_BYTES
    # Where space is short, a branch's older updates go before any other branch's index.
    for index in sorted(superseded, key=superseded.__getitem__):
        size = sizes[index]
        with suppress(OSError):
            size += os.lstat(_entry_of(index)).st_size
        if size > room:
            _drop(index)
        else:
            room -= size
