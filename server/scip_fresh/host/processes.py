"""Tells whether another process is still there, and which files it has open."""

import os
import sys
from contextlib import suppress


def is_running(process_id: int) -> bool:
    """Returns whether the process exists. On Windows, signalling it would end it."""
    if sys.platform == "win32":
        import psutil

        return psutil.pid_exists(process_id)
    try:
        os.kill(process_id, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, PermissionError)
    return True


def is_held_below(process_id: int, path: str) -> bool:
    """Returns whether a descendant of the process is known to have this file open."""
    import psutil  # It takes 15 ms to load, and few re-indexes ask.

    real = os.path.realpath(path)
    with suppress(psutil.Error):
        for descendant in psutil.Process(process_id).children(recursive=True):
            with suppress(psutil.Error):
                if any(file.path == real for file in descendant.open_files()):
                    return True
    return False
