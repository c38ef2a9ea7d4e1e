"""Keeps someone else's file when it must make way. Only the user ever removes such a copy."""

import os
import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress

from scip_fresh.files.digests import digest_file
from scip_fresh.files.reading import paths_in
from scip_fresh.host.files import replace
from scip_fresh.inputs.stamps import Stamp, read_stamp, stamp_path
from scip_fresh.inputs.target import Target
from scip_fresh.model.names import CACHE, STATE
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError

REPLACED = f"{STATE}/replaced"
FORMAT_1_ENDING = ".replaced.index"
"""How the name of such a copy ends among the kept indexes, where format 1 put it."""


def is_own_build(stamp: object) -> bool:
    """Returns whether the stamp of a file's bytes says that scip-fresh built them."""
    return isinstance(stamp, Stamp) and stamp.built != "adopted"


def keep_foreign(workspace: str, scratch: str, original: str, name: str) -> str | None:
    """Keeps the file at `original`, which is about to go. Returns the copy's workspace path."""
    if not os.path.isfile(original) or not os.path.getsize(original):
        return None
    store.state_folder(workspace, REPLACED)
    staged = os.path.join(scratch, "foreign")
    store.remove(staged)
    # A second name for the file needs no room and no right to read it. It will not do where the
    # file has other names, through which it could still be changed.
    if not os.path.islink(original) and os.stat(original).st_nlink == 1:
        with suppress(OSError):
            os.link(original, staged)
    if not os.path.exists(staged):
        shutil.copy2(original, staged)
    try:
        unique = digest_file(staged)
    except PermissionError:
        unique = uuid.uuid4().hex
    copy = f"{REPLACED}/{unique[:16]}.{name.rpartition('/')[2][-50:]}"
    store.move(staged, os.path.join(workspace, copy))
    return copy


def replaced_files(workspace: str) -> list[str]:
    """Returns the workspace path of every such copy."""
    older = (path for path in paths_in(workspace, CACHE) if path.endswith(FORMAT_1_ENDING))
    return [*paths_in(workspace, REPLACED), *older]


def describe_copy(path: str, copy: str) -> str:
    """Says where a file went."""
    return f"The file that was at {sanitise(path)} is now {sanitise(copy)}."


def recover(workspace: str, scratch: str, target: Target, say: Callable[[str], None]) -> None:
    """Deals with the files that killed runs had set aside. The index's lock must be held.

    What is at the index's path may be the killed run's work, or something that the user has put
    there since. It stays if it is whole, and is kept in any case.
    """
    index = os.path.join(workspace, target.path)

    def keep(file: str) -> None:
        with suppress(FileNotFoundError):  # A dying supervisor may be putting it back.
            stamp = os.path.join(workspace, stamp_path(target.path, digest_file(file)))
            if not is_own_build(read_stamp(stamp)):
                if copy := keep_foreign(workspace, scratch, file, target.path):
                    say(f"An interrupted re-index left a file, which is now {sanitise(copy)}.")

    for aside in store.files_set_aside(workspace, target.path):
        if os.path.basename(aside) == store.PREVIOUS and not _is_whole(index, target):
            keep(index)
            with suppress(FileNotFoundError):
                replace(aside, index)
        else:
            keep(aside)
            store.remove(aside)


def _is_whole(path: str, target: Target) -> bool:
    if target.kind == "artifact":
        return os.path.isfile(path) and os.path.getsize(path) > 0
    return has_documents(path)


def has_documents(path: str) -> bool:
    """Returns whether a file is a readable index that is not empty."""
    try:
        return bool(IndexFile(path).documents)
    except UnreadableIndexError:
        return False
