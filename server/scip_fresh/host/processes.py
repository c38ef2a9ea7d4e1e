"""Tells whether another process is still there."""

import os
import sys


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
