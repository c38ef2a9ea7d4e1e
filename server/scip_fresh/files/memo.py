"""Keeps what was slow to read between runs, in the user's cache folder.

Losing any of it costs only the time to read the files again.
"""

import marshal
import os
import sys
import zlib
from contextlib import suppress
from typing import Any

from platformdirs import user_cache_dir

from scip_fresh.files.digests import Digests, digest_bytes

_WORTH_SAVING = 1 << 20
_KEPT = 40


def load_memo(digests: Digests) -> None:
    """Fills `digests` from the memo. They must be refreshed before they are used."""
    if found := recall("digests", digest_bytes(os.fsencode(digests.workspace))):
        digests.known, digests.signed = found


def save_memo(digests: Digests) -> None:
    """Writes the memo, if that saves the next run more than it costs this one."""
    if digests.unsaved >= max(_WORTH_SAVING, 256 * len(digests.known)):
        digests.unsaved = 0
        paths = sorted(digests.known)  # In the order of git and of a stamp, it reads faster.
        maps = [{path: each[path] for path in paths} for each in (digests.known, digests.signed)]
        remember(digests.workspace, "digests", digest_bytes(os.fsencode(digests.workspace)), maps)


def recall(folder: str, key: str) -> Any:
    """Returns what was remembered under this key, or None."""
    with suppress(OSError, ValueError, EOFError, TypeError):
        with open(_path(folder, key), "rb") as file:
            checksum, body = file.read(4), file.read()
        if zlib.crc32(body).to_bytes(4) == checksum:
            return marshal.loads(body)
    return None


def remember(workspace: str, folder: str, key: str, value: Any) -> None:
    """Keeps a value that `marshal` takes. Each folder holds only its newest values."""
    if not own_folder(workspace, folder):
        return
    path, body = _path(folder, key), marshal.dumps(value)
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        # The checksum exposes a write that is cut short or that overlaps another.
        with open(path, "wb") as file:
            file.write(zlib.crc32(body).to_bytes(4))
            file.write(body)
        memos = sorted(os.scandir(os.path.dirname(path)), key=lambda memo: memo.stat().st_mtime)
        for memo in memos[:-_KEPT]:
            os.unlink(memo)


def own_folder(workspace: str, name: str) -> str | None:
    """Returns a folder of the cache, unless it lies in the workspace, which could supply it."""
    folder = os.path.join(memo_folder(), name)
    return None if os.path.realpath(folder).startswith(os.path.join(workspace, "")) else folder


def memo_folder() -> str:
    """Returns the folder that holds every memo."""
    return user_cache_dir("scip-fresh", appauthor=False)


def _path(folder: str, key: str) -> str:
    # Signatures and marshal's format both depend on the interpreter.
    name = f"{key}.{sys.implementation.cache_tag}.2"
    return os.path.join(memo_folder(), folder, name)
