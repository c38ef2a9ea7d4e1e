"""Runs one indexer, and ends its whole process tree when it exits or scip-fresh goes away.

This file runs as a script, in a session of its own, so that it outlives even a `kill -9` of
scip-fresh. It reads its job from the first line of stdin. The end of stdin is the order to stop.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scip_fresh.host.supervisor import InPlacePaths, Job

_SET_PARENT_DEATH_SIGNAL = 1
_SET_CHILD_SUBREAPER = 36
_EXTENDED_LIMITS = 9
_KILL_ON_JOB_CLOSE, _BREAKAWAY_OK = 0x2000, 0x800


def _supervise(job: "Job") -> int:
    sys.path += job["import_path"]
    import psutil

    _prctl(_SET_CHILD_SUBREAPER, 1)  # A process that detaches itself stays our descendant.
    _join_a_job_that_ends_with_us()
    if job["low_priority"]:
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    over, stopped = threading.Event(), threading.Event()
    indexer = subprocess.Popen(
        job["argv"],
        cwd=job["cwd"],
        env=job["env"],
        stdin=subprocess.DEVNULL,
        preexec_fn=_die_with_parent if sys.platform == "linux" else None,
    )

    def await_indexer() -> None:
        indexer.wait()
        over.set()

    def await_order() -> None:
        os.read(0, 1)
        stopped.set()
        over.set()

    for waiter in (await_indexer, await_order):
        threading.Thread(target=waiter, daemon=True).start()
    over.wait()
    code = indexer.returncode
    for _ in range(100):
        descendants = psutil.Process().children(recursive=True)
        if not descendants:
            break
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(descendants, timeout=0.1)
    if job["in_place"]:
        with suppress(OSError):
            put_back(job["in_place"])
    if stopped.is_set():
        shutil.rmtree(job["scratch"], ignore_errors=True)
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)  # Without a subreaper, orphans are found only by group.
        return 1
    return code if code >= 0 else 128 - code


def put_back(paths: "InPlacePaths") -> None:
    """Moves away what a run has left, and returns the earlier file to its place."""
    had_file = os.path.exists(paths["aside"])
    with suppress(FileNotFoundError):
        if os.lstat(paths["written"]).st_mtime or not had_file:  # The earlier file is backdated.
            os.replace(paths["written"], paths["left"])
    if had_file:
        os.replace(paths["aside"], paths["written"])


def _join_a_job_that_ends_with_us() -> None:
    """Windows has no other way to find a descendant whose parent has ended."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        group = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # This is a 64-bit JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose fifth word is LimitFlags.
        limits = (ctypes.c_uint32 * 36)(0, 0, 0, 0, _KILL_ON_JOB_CLOSE | _BREAKAWAY_OK)
        kernel.SetInformationJobObject(group, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(group, ctypes.c_void_p(kernel.GetCurrentProcess()))


def _die_with_parent() -> None:
    if sys.platform == "linux":
        _prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


if __name__ == "__main__":
    try:
        sys.exit(_supervise(json.loads(sys.stdin.buffer.readline())))
    except OSError as error:
        print(f"The command could not be started: {error}")
        sys.exit(127)
