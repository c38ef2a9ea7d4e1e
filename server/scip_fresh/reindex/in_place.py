"""Looks after the path that an indexer insists on writing, so that no file there is lost.

Nothing says who wrote a file. A version is taken for the indexer's own only if one of its processes
has it open, or if the next version carries on from it. Any other is kept.
"""

import os
import shutil
import sys
import time
import uuid
from contextlib import suppress

from scip_fresh.files.reading import has_content
from scip_fresh.files.signatures import sign
from scip_fresh.host.files import replace
from scip_fresh.host.processes import is_held_below
from scip_fresh.host.supervisor import InPlacePaths
from scip_fresh.host.supervisor_script import put_back
from scip_fresh.model.errors import BuildError
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store
from scip_fresh.reindex.replaced import REPLACED, has_documents, keep_foreign
from scip_fresh.scip.reader import UnreadableIndexError, read_tool

_CHUNK = 1 << 20
_REST_FOR_EACH_COPY = 10
"""After a copy, this many times its duration passes before the next."""


class InPlace:
    """One run's use of the path. Each version lies among the kept files until it is settled."""

    def __init__(self, workspace: str, scratch: str, written: str, aside: str) -> None:
        """Saves the file that is at `written`, if there is one."""
        if os.path.islink(written):
            raise BuildError(
                f"{sanitise(written)} is a link, which the indexer would write through."
            )
        self._workspace = workspace
        self._scratch = scratch
        self._written = written
        self._folder = store.state_folder(workspace, REPLACED)
        self._versions: list[str] = []
        self._next_look = 0.0
        if os.path.exists(written):
            store.move(shutil.copy2(written, f"{aside}.staged"), aside)
            # The old index stays usable meanwhile. Backdating it makes `make` rebuild it.
            os.utime(written, (0, 0))
        self._signature = sign([written])
        self.paths = InPlacePaths(written=written, left=self._new_name(), aside=aside)

    def look(self, supervisor: int) -> None:
        """Copies a new version that the processes below `supervisor` are not writing."""
        now, started = sign([self._written]), time.monotonic()
        # On Windows, a file that is open here could not be renamed or deleted by the indexer.
        if now == self._signature or started < self._next_look or sys.platform == "win32":
            return
        if os.path.isfile(self._written) and not is_held_below(supervisor, self._written):
            copy = self._new_name()
            with suppress(OSError):
                shutil.copyfile(self._written, copy)
            if sign([self._written]) == now and has_content(copy):
                self._signature = now
                self._add(copy)
            else:
                store.remove(copy)
        self._next_look = started + (time.monotonic() - started) * _REST_FOR_EACH_COPY

    def finish(self, output: str | None) -> list[str]:
        """Moves the result to `output`, or to none after a failure. Returns the copies it kept."""
        if os.path.exists(self.paths["aside"]):  # The supervisor was killed, or never started.
            put_back(self.paths)
        if os.path.isfile(left := self.paths["left"]):
            self._add(left)
            if output:
                replace(self._versions.pop(), output)
        kept = []
        for version in self._versions:
            if not (os.path.isfile(self._written) and _carries_on(version, self._written)):
                kept += [
                    keep_unless_cut_off(self._workspace, self._scratch, version, self._written)
                ]
            store.remove(version)
        return list(filter(None, kept))

    def _add(self, version: str) -> None:
        if self._versions and _carries_on(self._versions[-1], version):
            store.remove(self._versions.pop())
        self._versions.append(version)

    def _new_name(self) -> str:
        name = os.path.basename(self._written)[-50:]
        return os.path.join(self._folder, f"{uuid.uuid4().hex[:16]}.{name}")


def keep_unless_cut_off(workspace: str, scratch: str, file: str, written: str) -> str | None:
    """Keeps a file that was at the path `written`, unless it is only the start of an index."""
    with suppress(UnreadableIndexError):
        read_tool(file)
        if not has_documents(file):
            return None
    return keep_foreign(workspace, scratch, file, os.path.basename(written))


def _carries_on(earlier: str, later: str) -> bool:
    """Returns whether the later file starts with all of the earlier one."""
    with open(earlier, "rb") as first, open(later, "rb") as second:
        while chunk := first.read(_CHUNK):
            if second.read(len(chunk)) != chunk:
                return False
    return True
