"""Tunes the collector and the allocator, first for starting and then for staying."""

import gc
import sys

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def start_up() -> None:
    """Stops collecting while modules load. That saves 10 ms of a check, and 50 ms of the server."""
    gc.disable()


def settle_in() -> None:
    """Prepares a process that stays. Call it after the imports, and before any thread starts."""
    gc.freeze()
    gc.enable()
    if sys.platform == "linux":
        import ctypes  # It takes 3 ms to load, and a check does not settle in.

        # glibc gives each thread a heap, and moves large blocks into it once one was freed.
        # Each rescan's file list would then stay resident. musl has no such call.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)
            mallopt(_M_MMAP_THRESHOLD, 128 << 10)
