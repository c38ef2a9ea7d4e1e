"""Writes in `.scip-fresh/`, and swaps files into place so that a crash leaves them whole."""

import errno
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress

from filelock import FileLock, Timeout

from scip_fresh.files.digests import moving
from scip_fresh.files.reading import paths_in
from scip_fresh.host.files import is_held_open, replace
from scip_fresh.inputs.stamps import Stamp, stamp_key, stamp_path
from scip_fresh.model.errors import BuildError
from scip_fresh.model.names import STAMPS, STATE
from scip_fresh.model.text import sanitise
from scip_fresh.workspace.runs import LOCKS, WORK

PREVIOUS = "previous"
"""The name, in a scratch folder, of the index that an in-place indexer is writing over."""
DISPLACED = "displaced"
"""The same, where the indexer insists on writing another file than its index."""


def state_folder(workspace: str, folder: str) -> str:
    """Creates a folder of `.scip-fresh/`. A repository could commit a link in its place."""
    for path in (STATE, folder):
        absolute = os.path.join(workspace, path)
        with suppress(FileExistsError):
            os.mkdir(absolute)
        if os.path.realpath(absolute) != os.path.normpath(absolute) or not os.path.isdir(absolute):
            raise BuildError(f"{path} is a link or a file, not a folder. Delete it and try again.")
    ignore = os.path.join(workspace, STATE, ".gitignore")
    if not os.path.lexists(ignore) or not os.lstat(ignore).st_size:
        with open(ignore, "w", encoding="utf-8") as file:
            file.write("*\n")
    return absolute


def has_leftovers(workspace: str, index_path: str) -> bool:
    """Returns whether a run for this index is under way, or was killed."""
    return bool(_owned(workspace, WORK, index_path))


def files_set_aside(workspace: str, index_path: str) -> list[str]:
    """Returns the absolute paths of the files that runs for an index have yet to put back."""
    paths = (
        os.path.normpath(os.path.join(workspace, scratch, name))
        for scratch in _owned(workspace, WORK, index_path)
        for name in (PREVIOUS, DISPLACED)
    )
    return [path for path in paths if os.path.realpath(path) == path and os.path.isfile(path)]


@contextmanager
def exclusive(workspace: str, index_path: str, waiting: Callable[[], None]) -> Iterator[str]:
    """Holds the lock of one index, across processes, and yields an empty scratch folder."""
    key = stamp_key(index_path)
    with writing(index_path):
        lock_path = os.path.join(state_folder(workspace, LOCKS), key)
        if os.path.islink(lock_path):
            os.unlink(lock_path)
        lock = FileLock(lock_path)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.1)
            except Timeout:
                waiting()
        try:
            work = state_folder(workspace, WORK)
            _clear_work(workspace, index_path)
            yield tempfile.mkdtemp(prefix=f"{key}.", dir=work)
        finally:
            with suppress(OSError, BuildError):
                _clear_work(workspace, index_path)
            lock.release()


@contextmanager
def writing(what: str) -> Iterator[None]:
    """Turns a failure of the file system into a message."""
    try:
        yield
    except OSError as error:
        if is_held_open(error):
            raise BuildError(
                f"Could not replace {sanitise(what)}: another program has it open. "
                "Close that program, then try again."
            ) from error
        place = f" ({sanitise(str(error.filename))})" if error.filename else ""
        raise BuildError(
            f"Could not write {sanitise(what)}: {error.strerror or error}{place}. "
            "Check the free space and the permissions, then try again."
        ) from error


def write(scratch: str, destination: str, content: bytes) -> None:
    """Replaces a file in one step."""
    staged = os.path.join(scratch, "staged")
    with open(staged, "wb") as file:
        file.write(content)
    move(staged, destination)


def flush(path: str) -> None:
    """Waits until a file's bytes are on the disk."""
    with suppress(PermissionError), open(path, "rb+") as file:
        os.fsync(file.fileno())


def move(source: str, destination: str) -> None:
    """Renames a finished file into place, once its bytes are on the disk."""
    flush(source)
    os.makedirs(os.path.dirname(destination), exist_ok=True)
    try:
        replace(source, destination)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        beside = f"{destination}.partial"
        remove(beside)
        try:
            move(shutil.copy(source, beside), destination)
        finally:
            remove(beside)


def install(workspace: str, scratch: str, stamp: Stamp, built: str | None) -> None:
    """Records a stamp and swaps its index in. At every moment the index on disk has its stamp."""
    state_folder(workspace, STAMPS)
    current = stamp_path(stamp.path, stamp.index_digest)
    if os.path.isdir(os.path.join(workspace, current)):
        remove(os.path.join(workspace, current))
    write(scratch, os.path.join(workspace, current), stamp.encoded)
    if built:
        index = os.path.join(workspace, stamp.path)
        # A process that an indexer left behind may still write to that indexer's file.
        is_ours = stamp.built == "updated"
        with moving(built, index, stamp.index_digest) if is_ours else nullcontext():
            move(built, index)
    forget(workspace, STAMPS, stamp.path, keep=[current])


def forget(workspace: str, folder: str, index_path: str, keep: Collection[str] = ()) -> None:
    """Removes what one of the state folders holds about an index."""
    for path in _owned(workspace, folder, index_path):
        if path not in keep:
            state_folder(workspace, folder)
            remove(os.path.join(workspace, path))


def remove(path: str) -> None:
    """Removes a file or a tree if it is there, and follows no link."""
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(FileNotFoundError):
            os.unlink(path)


def _owned(workspace: str, folder: str, index_path: str) -> list[str]:
    start = f"{folder}/{stamp_key(index_path)}."
    return [path for path in paths_in(workspace, folder) if path.startswith(start)]


def _clear_work(workspace: str, index_path: str) -> None:
    """Removes an index's scratch folders, but for those that hold a file which was set aside."""
    holders = (os.path.dirname(path) for path in files_set_aside(workspace, index_path))
    forget(workspace, WORK, index_path, keep=[f"{WORK}/{os.path.basename(h)}" for h in holders])
