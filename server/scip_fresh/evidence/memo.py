"""Keeps digests and their signatures between runs, in the user's cache folder.

Losing the memo costs only the time to read the files again.
"""

import marshal
import os
import sys
import zlib
from contextlib import suppress

from platformdirs import user_cache_dir

from scip_fresh.evidence.digests import Digests, digest_bytes

_WORTH_SAVING = 1 << 20
_KEPT = 40


def load_memo(digests: Digests) -> None:
    """Fills `digests` from the memo. They must be refreshed before they are used."""
    with suppress(OSError, ValueError, EOFError, TypeError):
        with open(_memo_path(digests.root), "rb") as file:
            checksum, body = file.read(4), file.read()
        if zlib.crc32(body).to_bytes(4) == checksum:
            digests.known, digests.signed = marshal.loads(body)


def save_memo(digests: Digests) -> None:
    """Writes the memo, if that saves the next run more than it costs this one."""
    path = _memo_path(digests.root)
    in_workspace = os.path.realpath(path).startswith(os.path.join(digests.root, ""))
    if in_workspace or digests.unsaved < max(_WORTH_SAVING, 256 * len(digests.known)):
        return
    digests.unsaved = 0
    paths = sorted(digests.known)  # In the order of git and of a stamp, memory is read in line.
    body = marshal.dumps([{p: each[p] for p in paths} for each in (digests.known, digests.signed)])
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        # The checksum exposes a write that is cut short or that overlaps another.
        with open(path, "wb") as file:
            file.write(zlib.crc32(body).to_bytes(4))
            file.write(body)
        memos = sorted(os.scandir(os.path.dirname(path)), key=lambda memo: memo.stat().st_mtime)
        for memo in memos[:-_KEPT]:
            os.unlink(memo)


def _memo_path(root: str) -> str:
    # Signatures and marshal's format both depend on the interpreter.
    name = f"{digest_bytes(os.fsencode(root))}.{sys.implementation.cache_tag}.2"
    return os.path.join(user_cache_dir("scip-fresh", appauthor=False), "digests", name)
