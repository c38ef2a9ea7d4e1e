"""The editor's workspace folders, each followed by a monitor."""

import asyncio
import os
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial

from scip_fresh.files.work_trees import find_workspace
from scip_fresh.host.files import relative
from scip_fresh.host.uris import path_of, uri_of
from scip_fresh.inputs.target import Target
from scip_fresh.lsp.protocol import Status
from scip_fresh.model.errors import UsageError
from scip_fresh.monitor.automatic import Automatic
from scip_fresh.monitor.messages import Update
from scip_fresh.monitor.monitor import Monitor

MOST_CHANGES_SENT = 200


class OpenWorkspace:
    """One workspace, and the editor's folders that lie in it."""

    def __init__(
        self,
        folder: str,
        on_update: "Callable[[OpenWorkspace, bool], None]",
        run_reindex: "Callable[[OpenWorkspace, list[Target]], None]",
        on_stray: Callable[[str], None],
    ) -> None:
        """`on_stray` is told of a folder that has come to lie in another workspace."""
        loop = asyncio.get_running_loop()

        def soon(action: Callable[[], None]) -> None:
            with suppress(RuntimeError):  # The loop is closed once the server has ended.
                loop.call_soon_threadsafe(action)

        def publish(update: Update) -> None:
            soon(partial(self._arrive, update))

        def locate(folder: str) -> str:
            self.workspace = _workspace_of(folder)
            for uri in tuple(self.uris):
                if (other := path_of(uri)) != folder and _workspace_of(
                    other or folder
                ) != self.workspace:
                    soon(partial(on_stray, uri))
            return find_workspace(folder)

        self.workspace = _workspace_of(folder)
        self.asking = asyncio.Lock()
        """Held while the user is asked for approval, so that prompts do not pile up."""
        self._commands: set[asyncio.Task[None]] = set()
        self._on_update = on_update
        self.uris: list[str] = []
        self.latest: Update | None = None
        self.monitor = Monitor(folder, publish, MOST_CHANGES_SENT, locate)
        self.automatic = Automatic(self.monitor, lambda targets: run_reindex(self, targets))

    def status(self, uri: str, update: Update) -> dict[str, object]:
        """Returns an update as the protocol sends it for one folder."""
        workspace = self.spelled_workspace(update.snapshot.workspace, uri)
        return Status(
            workspace=uri,
            root=uri if workspace == path_of(uri) else uri_of(workspace),
            revision=update.revision,
            busy=update.busy,
            report=update.report,
        ).model_dump(mode="json")

    def spelled_workspace(self, workspace: str, uri: str | None = None) -> str:
        """Returns the workspace's top as the editor spells it, through any link that it used."""
        folder = path_of(uri or next(iter(self.uris), "")) or workspace
        spelled = os.path.normpath(
            os.path.join(folder, relative(workspace, os.path.realpath(folder)))
        )
        return spelled if os.path.realpath(spelled) == workspace else workspace

    async def run(self, command: Coroutine[object, object, None]) -> None:
        """Runs a command on this workspace, until it ends or is cancelled."""
        task = asyncio.create_task(command)
        self._commands.add(task)
        try:
            await asyncio.wait([task])
        finally:
            self._commands.remove(task)
            task.cancel()
        if not task.cancelled():
            task.result()

    def cancel_commands(self) -> None:
        """Ends every command, whether it runs an indexer or waits for approval."""
        for task in self._commands:
            task.cancel()

    def stop(self) -> None:
        """Stops following."""
        self.cancel_commands()
        self.automatic.stop()
        self.monitor.stop()

    def _arrive(self, update: Update) -> None:
        news = not self.latest or self.latest.revision != update.revision
        self.latest = update
        self.automatic.observe(update)
        self._on_update(self, news)


class Folders:
    """Folders in the same workspace share one scan and one watcher."""

    def __init__(
        self,
        follow: Callable[[str], OpenWorkspace],
        joined: Callable[[OpenWorkspace, list[str]], None],
    ) -> None:
        self._follow = follow
        self._joined = joined
        self._opened: list[OpenWorkspace] = []

    def all(self) -> list[OpenWorkspace]:
        """Returns the workspaces, in the order that they were opened."""
        return list(self._opened)

    def add(self, uri: str) -> None:
        """Follows a folder, unless it is not on this machine's disk."""
        folder = path_of(uri)
        if folder is None or self.find(uri):
            return
        workspace = _workspace_of(folder)
        opened = next((known for known in self._opened if known.workspace == workspace), None)
        if opened is None:
            self._opened.append(opened := self._follow(folder))
        opened.uris.append(uri)
        self._joined(opened, [uri])

    def move(self, uri: str) -> None:
        """Puts an open folder with the workspace that it lies in now."""
        if self.find(uri):
            self.remove(uri)
            self.add(uri)

    def remove(self, uri: str) -> None:
        """Stops following a folder."""
        if found := self.find(uri):
            opened, known = found
            opened.uris.remove(known)
            if not opened.uris:
                opened.stop()
                self._opened.remove(opened)

    def find(self, uri: str) -> tuple[OpenWorkspace, str] | None:
        """Returns a folder's workspace, and the URI that the folder was opened by."""
        path = path_of(uri)
        matches = ((f, known) for f in self.all() for known in f.uris if path_of(known) == path)
        return next(matches, None)


def _workspace_of(folder: str) -> str:
    try:
        return find_workspace(folder)
    except UsageError:
        return folder  # The monitor reports that it is not there.
