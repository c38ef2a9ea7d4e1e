"""Stat signatures: a number for each file that changes whenever the file is written.

Run as a script, this signs the files that its stdin lists, so that a large tree takes a second
core. It therefore imports nothing of scip-fresh.
"""

import marshal
import os
import sys
from operator import attrgetter

NO_SIGNATURE = -1  # `hash` never returns this.

_BATCH = 256
_fields = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")


def signature_of(status: os.stat_result) -> int:
    """Returns the signature of a file whose status is known."""
    return hash(_fields(status))


def sign(paths: list[str]) -> list[int]:
    """Returns the signature of each file. A batch with no failure runs without any bytecode."""
    result: list[int] = []
    for first in range(0, len(paths), _BATCH):
        batch = paths[first : first + _BATCH]
        try:
            result += list(map(hash, map(_fields, map(os.stat, batch))))
        except (OSError, ValueError):
            result += map(_sign_one, batch)
    return result


def _sign_one(path: str) -> int:
    try:
        return signature_of(os.stat(path))
    except (OSError, ValueError):
        return NO_SIGNATURE


if __name__ == "__main__":
    sys.stdout.buffer.write(marshal.dumps(sign(marshal.loads(sys.stdin.buffer.read()))))
    sys.stdout.flush()
    os._exit(0)
