"""Git LFS commits a small pointer in place of a file, and keeps the content in a store."""

import hashlib
import re

_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})"
)


def pointer_to(content: bytes) -> bytes:
    """Returns what git holds for this content when LFS manages the file."""
    digest = hashlib.sha256(content).hexdigest().encode()
    return b"version https://git-lfs.github.com/spec/v1\noid sha256:%b\nsize %d\n" % (
        digest,
        len(content),
    )


def stored_at(content: bytes) -> str | None:
    """Returns where in the git folder a pointer's content is kept, or None if it is no pointer."""
    found = _POINTER.match(content)
    name = found[1].decode() if found else ""
    return f"lfs/objects/{name[:2]}/{name[2:4]}/{name}" if name else None
