"""The editor's workspace folders, each followed by a monitor."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress

from scip_fresh.evidence.tree import find_root
from scip_fresh.host.files import relative
from scip_fresh.host.uris import path_of, uri_of
from scip_fresh.indexing.target import Target
from scip_fresh.lsp.protocol import Status
from scip_fresh.model.errors import UsageError
from scip_fresh.monitor.automatic import Automatic
from scip_fresh.monitor.monitor import Monitor, Update

MOST_CHANGES_SENT = 200


class Followed:
    """One workspace, and the editor's folders that lie in it."""

    def __init__(
        self,
        folder: str,
        on_update: "Callable[[Followed, bool], None]",
        rebuild: "Callable[[Followed, list[Target]], None]",
    ) -> None:
        loop = asyncio.get_running_loop()

        def publish(update: Update) -> None:
            with suppress(RuntimeError):  # The loop is closed once the server has ended.
                loop.call_soon_threadsafe(self._arrive, update)

        self._on_update = on_update
        self.uris: list[str] = []
        self.latest: Update | None = None
        self.monitor = Monitor(folder, publish, MOST_CHANGES_SENT)
        self.automatic = Automatic(self.monitor, lambda targets: rebuild(self, targets))

    def status(self, uri: str, update: Update) -> dict[str, object]:
        """Returns an update as the protocol sends it for one folder."""
        root = self.spelled_root(update.snapshot.root, uri)
        return Status(
            workspace=uri,
            root=uri if root == path_of(uri) else uri_of(root),
            revision=update.revision,
            busy=update.busy,
            report=update.report,
        ).model_dump(mode="json")

    def spelled_root(self, root: str, uri: str | None = None) -> str:
        """Returns the workspace's top as the editor spells it, through any link that it used."""
        folder = path_of(uri or next(iter(self.uris), "")) or root
        spelled = os.path.normpath(os.path.join(folder, relative(root, os.path.realpath(folder))))
        return spelled if os.path.realpath(spelled) == root else root

    def stop(self) -> None:
        """Stops following."""
        self.automatic.stop()
        self.monitor.stop()

    def _arrive(self, update: Update) -> None:
        news = not self.latest or self.latest.revision != update.revision
        self.latest = update
        self.automatic.observe(update)
        self._on_update(self, news)


class Folders:
    """Folders in the same workspace share one scan and one watcher."""

    def __init__(self, follow: Callable[[str], Followed]) -> None:
        self._follow = follow
        self._by_root: dict[str, Followed] = {}

    def all(self) -> list[Followed]:
        """Returns the workspaces, in the order that they were opened."""
        return list(self._by_root.values())

    def add(self, uri: str) -> Followed | None:
        """Follows a folder, unless it is not on this machine's disk."""
        folder = path_of(uri)
        if folder is None or self.find(uri):
            return None
        try:
            root = find_root(folder)
        except UsageError:
            root = folder  # The monitor reports that it is not there.
        if root not in self._by_root:
            self._by_root[root] = self._follow(folder)
        self._by_root[root].uris.append(uri)
        return self._by_root[root]

    def remove(self, uri: str) -> None:
        """Stops following a folder."""
        if found := self.find(uri):
            followed, known = found
            followed.uris.remove(known)
            if not followed.uris:
                followed.stop()
                self._by_root = {r: f for r, f in self._by_root.items() if f is not followed}

    def find(self, uri: str) -> tuple[Followed, str] | None:
        """Returns a folder's workspace, and the URI that the folder was opened by."""
        path = path_of(uri)
        matches = ((f, known) for f in self.all() for known in f.uris if path_of(known) == path)
        return next(matches, None)
