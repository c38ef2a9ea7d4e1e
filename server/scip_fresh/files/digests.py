"""Content digests. This module alone may let a stat signature spare the reading of a file."""

import errno
import glob
import hashlib
import marshal
import os
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import compress
from operator import attrgetter, ne
from subprocess import Popen

from scip_fresh.files import signatures
from scip_fresh.files.paths import on_disk
from scip_fresh.files.signatures import NO_SIGNATURE, sign, signature_of
from scip_fresh.host.files import STAT_SEES_EVERY_WRITE, open_regular, unnamed_file

ABSENT = ""
UNREADABLE = "unreadable"
UNPROVEN = "unproven"
"""Stands in a stamp for content that is not known. No file has this digest."""

CHUNK_BYTES = 64 << 10
"""The server maps new memory for a block of twice this size, which doubles the time of a read."""

_UNTRUSTED = 1 << 64
"""Kept for a digest that must be read again. No signature is equal to it."""

_FINE_TICK_NS = 30_000_000
_COARSE_TICK_NS = 2_100_000_000
_WORTH_A_PROCESS = 4000
_SIGNED_MEANWHILE = 40_000

_moved: deque[tuple[int, str]] = deque(maxlen=8)
"""The signatures and digests of the last files that `moving` has seen into place."""


class Digests:
    """The digest of each file that was asked for, kept until it is forgotten or refreshed."""

    def __init__(self, workspace: str) -> None:
        self.workspace = workspace
        self.known: dict[str, str] = {}
        self.signed: dict[str, int] = {}
        self.unsaved = 0
        """How many bytes were read to learn what the memo on disk does not hold."""

    def copy(self) -> "Digests":
        """Returns digests that start out as these."""
        twin = Digests(self.workspace)
        twin.known, twin.signed = self.known.copy(), self.signed.copy()
        return twin

    def of(self, path: str) -> str:
        """Returns the file's digest, `ABSENT` or `UNREADABLE`.

        A path that ends in `/` stands for the package list of a Python environment.
        """
        digest = self.known.get(path)
        if digest is None:
            digest, self.signed[path] = self._read(path)
            self.known[path] = digest
        return digest

    def forget(self, paths: Iterable[str]) -> None:
        """Makes the next question about these files read them."""
        for path in paths:
            if self.known.pop(path, None) is not None:
                del self.signed[path]

    def refresh(self, paths: Sequence[str]) -> None:
        """Forgets those of these files that may have changed since they were read."""
        before = [self.signed.get(path, _UNTRUSTED) for path in paths]
        self._keep_if_signed(paths, before, sign([on_disk(self.workspace, p) for p in paths]))

    @contextmanager
    def refreshing(self) -> Iterator[None]:
        """Refreshes every file. For a large tree, that goes on in parallel with the block."""
        paths, before = list(self.signed), list(self.signed.values())
        if len(paths) < _WORTH_A_PROCESS:
            self.refresh(paths)
            yield
            return
        # The other process would finish last, so this one takes a quarter of the excess.
        cut = len(paths) - max(len(paths) - _SIGNED_MEANWHILE, 0) // 4
        paths, before, own = paths[:cut], before[:cut], paths[cut:]
        with unnamed_file() as question, unnamed_file() as answer:
            question.write(marshal.dumps(paths, 2))
            question.seek(0)
            command = [sys.executable, "-I", "-S", signatures.__file__]
            now = [NO_SIGNATURE] * len(paths)
            with ExitStack() as running:
                with suppress(OSError):  # The workspace's folder may be gone.
                    running.enter_context(
                        Popen(command, stdin=question, stdout=answer, cwd=self.workspace)
                    )
                yield
                self.refresh(own)
            answer.seek(0)
            with suppress(EOFError, ValueError):
                now = marshal.loads(answer.read())
        self._keep_if_signed(paths, before, now)

    def settled_signatures(self, paths: Iterable[str]) -> dict[str, int]:
        """Returns the signatures, once any further write to these files must change them."""
        found, wait = {}, 0
        for path in paths:
            try:
                status = os.stat(os.path.join(self.workspace, path))
            except (OSError, ValueError):
                found[path] = NO_SIGNATURE
            else:
                found[path] = signature_of(status)
                wait = max(wait, _racy_for(status))
        time.sleep(min(wait, _COARSE_TICK_NS) / 1e9)
        return found

    def was_written_since(self, path: str, moment_ns: int) -> bool:
        """Returns whether a file may have been written at or after this time."""
        try:
            status = os.stat(os.path.join(self.workspace, path))
        except (OSError, ValueError):
            return True
        return time.time_ns() + _racy_for(status) > moment_ns

    def _keep_if_signed(self, paths: Sequence[str], before: list[int], now: list[int]) -> None:
        self.forget(compress(paths, map(ne, before, now)))

    def _read(self, path: str) -> tuple[str, int]:
        if path.endswith("/"):
            return digest_environment(os.path.join(self.workspace, path)), _UNTRUSTED
        try:
            digest, status, racy = _digest_file(os.path.join(self.workspace, path))
        except OSError as error:
            gone = isinstance(error, FileNotFoundError) or error.errno == errno.ELOOP
            return ABSENT if gone else UNREADABLE, _UNTRUSTED
        if racy or not STAT_SEES_EVERY_WRITE:
            return digest, _UNTRUSTED
        self.unsaved += status.st_size + 8192  # Opening a file costs about as much as 8 kB.
        return digest, signature_of(status)


def digest_bytes(content: bytes | memoryview) -> str:
    """Returns git's SHA-1 blob id, so that a commit is compared without reading its blobs."""
    digest = _blob_digest(len(content))
    digest.update(content)
    return digest.hexdigest()


def digest_file(path: str) -> str:
    """Returns the digest of one file. Raises OSError."""
    return _digest_file(path)[0]


def write_digested(path: str, size: int, chunks: Iterable[bytes]) -> str:
    """Writes a file of a known size, and returns its digest."""
    digest = _blob_digest(size)
    with open(path, "wb") as file:
        for chunk in chunks:
            digest.update(chunk)
            file.write(chunk)
    return digest.hexdigest()


@contextmanager
def moving(source: str, destination: str, digest: str) -> Iterator[None]:
    """Spares the reading of a file that this process wrote, and that the block renames."""
    before = os.stat(source)
    is_settled = STAT_SEES_EVERY_WRITE and _racy_for(before) <= 0
    yield
    # A rename moves only the ctime. The mtime is old enough for any write to move that too.
    kept = attrgetter("st_size", "st_mtime_ns", "st_ino")
    with suppress(OSError):
        if is_settled and kept(after := os.stat(destination)) == kept(before):
            _moved.append((signature_of(after), digest))


def digest_set(inputs: Iterable[tuple[str, str]], start: str = "0") -> str:
    """Returns the digest of a set of (path, digest) pairs. Giving a pair again takes it out."""
    total = int(start, 16)
    for path, digest in inputs:
        if digest != ABSENT:
            pair = f"{path}\0{digest}".encode(errors="backslashreplace")
            total ^= int.from_bytes(hashlib.sha256(pair).digest())
    return f"{total:064x}"


def package_folders(environment: str) -> list[str]:
    """Returns where a Python environment installs its packages."""
    layouts = ("lib/*/site-packages", "Lib/site-packages")
    found = (path for layout in layouts for path in glob.glob(layout, root_dir=environment))
    return [os.path.join(environment, path) for path in found]


def digest_environment(environment: str) -> str:
    """Returns the digest of a virtual environment's package list."""
    folders = package_folders(environment)
    try:
        names = {name for folder in folders for name in os.listdir(folder)}
    except OSError:
        return UNREADABLE
    packages = sorted(n for n in names if n.endswith((".dist-info", ".egg-info", ".egg-link")))
    return digest_bytes(os.fsencode("\0".join(packages))) if folders else ABSENT


def _blob_digest(size: int) -> "hashlib._Hash":
    return hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)


def _digest_file(path: str) -> tuple[str, os.stat_result, bool]:
    file, status = open_regular(path)
    with file:
        if _moved and (known := dict(_moved.copy()).get(signature_of(status))):
            return known, status, False
        racy = _racy_for(status) > 0
        left = status.st_size
        digest = _blob_digest(left)
        while left and (chunk := file.read(min(left, CHUNK_BYTES))):
            digest.update(chunk)
            left -= len(chunk)
    return digest.hexdigest(), status, racy


def _racy_for(status: os.stat_result) -> int:
    """Returns for how many more nanoseconds a write could leave this signature as it is."""
    coarse = status.st_ctime_ns % 10_000_000 == 0
    # A future mtime was set by hand. Whatever sets it, or writes after it, moves the ctime.
    now = time.time_ns()
    written = max(status.st_ctime_ns, status.st_mtime_ns if status.st_mtime_ns <= now else 0)
    return written + (_COARSE_TICK_NS if coarse else _FINE_TICK_NS) - now
