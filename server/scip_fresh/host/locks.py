"""Tells whether a lock file is held, without creating or changing it."""

import sys

from scip_fresh.host.files import open_regular


def is_locked(path: str) -> bool:
    """Returns whether a process holds the `filelock` at this path. A dead one holds nothing."""
    try:
        file, _ = open_regular(path)
    except OSError:
        return False
    with file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            # Outside Windows, another error means that the file system has no locks.
            return sys.platform == "win32" or isinstance(error, BlockingIOError | PermissionError)
    return False
