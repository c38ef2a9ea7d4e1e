"""Notices `git add --force` and `git rm --cached`, which change the inputs but no file."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from scip_fresh.files.git import Git


class TrackedIgnored:
    """Asks git off the monitor's thread, so that every commit does not cost a rescan."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._pool = ThreadPoolExecutor(1)
        self._queued = False
        self.paths: list[str] = []
        """The tracked files that a rule ignores, as of the last answer."""

    def probe(self, git: Git) -> None:
        """Calls back later if the set of tracked files that a rule ignores has changed."""
        if not self._queued:
            self._queued = True
            self._pool.submit(self._ask, git)

    def _ask(self, git: Git) -> None:
        self._queued = False
        answer = git.tracked_but_ignored()
        if isinstance(answer, list) and answer != self.paths:
            self.paths = answer
            self._on_change()
