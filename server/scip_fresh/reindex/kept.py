"""Keeps recent indexes, so that going back to an indexed state needs no indexer."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress

from scip_fresh.files.digests import UNPROVEN, digest_file
from scip_fresh.files.reading import paths_in
from scip_fresh.inputs.stamps import Stamp, encode_stamp, kept_entry, read_stamp, stamp_key
from scip_fresh.model.names import CACHE
from scip_fresh.reindex import store
from scip_fresh.reindex.replaced import FORMAT_1_ENDING

KEPT_FOR_EACH_INDEX = 10
MAX_CACHE_BYTES = 2 << 30


def keep(workspace: str, scratch: str, stamp: Stamp, built: str) -> None:
    """Copies an index into the cache. A link would not do: indexers truncate in place."""
    proven = UNPROVEN not in (*stamp.documents.values(), *stamp.others.values())
    if not proven or os.path.getsize(built) > MAX_CACHE_BYTES:
        return
    store.state_folder(workspace, CACHE)
    entry = os.path.join(workspace, kept_entry(stamp, stamp.inputs_digest))
    staged = os.path.join(scratch, "copy")
    try:
        os.replace(shutil.copyfile(built, staged), _index_of(entry))
        store.write(scratch, entry, encode_stamp(stamp))
        _prune(workspace)
    except OSError:
        store.remove(staged)  # With no room for a copy, there may still be room for the index.


def restore(
    workspace: str, index_path: str, likely: str | None, holds: Callable[[Stamp], bool], output: str
) -> Stamp | None:
    """Copies out a kept index whose stamp `holds` and whose bytes are whole."""
    start = f"{CACHE}/{stamp_key(index_path)}."
    entries = [e for e in paths_in(workspace, CACHE) if e.startswith(start) and e.endswith(".json")]
    for entry in sorted(entries, key=lambda entry: entry != likely):
        absolute = os.path.join(store.state_folder(workspace, CACHE), os.path.basename(entry))
        kept = _index_of(absolute)
        stamp = read_stamp(absolute)
        if not (isinstance(stamp, Stamp) and stamp.path == index_path and holds(stamp)):
            continue
        os.makedirs(os.path.dirname(output), exist_ok=True)
        regular = os.path.isfile(kept) and not os.path.islink(kept)
        if regular and digest_file(shutil.copyfile(kept, output)) == stamp.index_digest:
            os.utime(kept)
            return stamp
        store.remove(absolute)
        store.remove(kept)
    return None


def _index_of(entry: str) -> str:
    return entry.removesuffix(".json") + ".index"


def _prune(workspace: str) -> None:
    """Drops the least recently used entries past either limit."""
    found = [
        entry
        for entry in os.scandir(os.path.join(workspace, CACHE))
        if entry.name.endswith(".index") and not entry.name.endswith(FORMAT_1_ENDING)
    ]
    total = 0
    keys: list[str] = []
    for index in sorted(found, key=lambda e: -e.stat(follow_symlinks=False).st_mtime_ns):
        entry, key = index.path.removesuffix(".index") + ".json", index.name.partition(".")[0]
        size = index.stat(follow_symlinks=False).st_size
        with suppress(OSError):
            size += os.lstat(entry).st_size
        if total + size > MAX_CACHE_BYTES or keys.count(key) >= KEPT_FOR_EACH_INDEX:
            store.remove(entry)
            store.remove(index.path)
        else:
            total += size
            keys.append(key)
