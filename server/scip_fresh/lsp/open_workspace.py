"""One workspace that the editor has open: its monitor, and what each of its folders is told."""

import asyncio
import os
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from itertools import count
from typing import NamedTuple, TypeVar

from scip_fresh.files.paths import is_outside, join
from scip_fresh.files.work_trees import find_workspace
from scip_fresh.host.files import relative
from scip_fresh.host.uris import path_of, uri_of
from scip_fresh.inputs.target import Target
from scip_fresh.lsp.keeping_up import KeepingUp
from scip_fresh.lsp.narrowing import narrowed
from scip_fresh.lsp.protocol import Settings, Status, Unbuilt
from scip_fresh.lsp.titles import project_title, title_of
from scip_fresh.model.errors import CancelledError, UsageError
from scip_fresh.model.wording import package_name, state_of
from scip_fresh.monitor.automatic import NOT_APPROVED, Automatic
from scip_fresh.monitor.messages import Update
from scip_fresh.monitor.monitor import Monitor
from scip_fresh.reindex.trust import approvals
from scip_fresh.reindex.update.warm import WarmIndexers
from scip_fresh.workspace.snapshot import Snapshot

MOST_CHANGES_SENT = 200

_Result = TypeVar("_Result")
# Shared, so that it also rises for a folder that passes from one workspace to another.
_revisions = count(1)


class Listener(NamedTuple):
    """Whom an open workspace tells. The event loop makes each call."""

    status: Callable[[Status], None]
    changed: "Callable[[OpenWorkspace], None]"
    reindex_is_due: "Callable[[OpenWorkspace, list[Target]], Coroutine[object, object, None]]"
    folder_left: Callable[[str], None]
    """Takes the URI of a folder that has come to lie in another workspace."""


class OpenWorkspace:
    """A workspace, and the editor's folders that lie in it."""

    def __init__(self, folder: str, listener: Listener, warm: WarmIndexers) -> None:
        self.path = workspace_of(folder)
        self.uris: list[str] = []
        self.latest: Update | None = None
        self.statuses: dict[str, Status] = {}
        """The newest status of each folder, by its URI."""
        self.has_changed = False
        """Whether any input has changed since the workspace was opened."""
        self.keeping_up = KeepingUp(self.announce)
        self.warm = warm
        self._listener = listener
        self._loop = asyncio.get_running_loop()
        self._tasks: set[asyncio.Task[object]] = set()
        self._wants_on_save = self._may_run_unasked = False
        self.monitor = Monitor(folder, self._publish, MOST_CHANGES_SENT, self._locate)
        self.automatic = Automatic(self.monitor, self._reindex)

    def configure(self, settings: Settings) -> None:
        """Applies the settings. Restricted mode also ends whatever is running."""
        mode = settings.auto_reindex if settings.trusted else "off"
        self._wants_on_save = mode == "onSave"
        self.automatic.configure(mode, settings.auto_reindex_delay)
        if not settings.trusted:
            self._cancel_tasks()
            self.end_warm_indexers()

    def view(self, snapshot: Snapshot, uris: list[str]) -> Snapshot:
        """Returns the part of a snapshot that concerns some of the folders."""
        return narrowed(snapshot, [_place_of(uri, snapshot.workspace) for uri in uris])

    def spelled_path(self, uri: str | None = None) -> str:
        """Returns the workspace's top as the editor spells it, through any link that it used."""
        workspace = self.latest.snapshot.workspace if self.latest else self.path
        folder = path_of(uri or next(iter(self.uris), "")) or workspace
        up = relative(workspace, os.path.realpath(folder))
        spelled = os.path.normpath(os.path.join(folder, up))
        return spelled if os.path.realpath(spelled) == workspace else workspace

    def file_uri(self, path: str) -> str:
        """Returns the URI by which the editor knows a file of the workspace."""
        return uri_of(os.path.join(self.spelled_path(), path))

    def announce(self) -> None:
        """Works out each folder's status again, and passes on those that are new."""
        if not self.latest:
            return
        update = self.latest._replace(snapshot=self.view(self.latest.snapshot, self.uris))
        self.automatic.observe(update)
        self.keeping_up.observe(behind=self._will_be_repaired(update.snapshot), busy=update.busy)
        old, self.statuses = self.statuses, {}
        for uri in self.uris:
            status = self._status(uri, self.latest, old[uri].revision if uri in old else 0)
            if status != old.get(uri):
                status = status.model_copy(update={"revision": next(_revisions)})
                self._listener.status(status)
            self.statuses[uri] = status
        self._listener.changed(self)

    async def run(self, work: Coroutine[object, object, _Result]) -> _Result:
        """Runs work that closing the workspace, or restricted mode, ends with CancelledError."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        try:
            await asyncio.wait([task])
        finally:
            self._tasks.remove(task)
            task.cancel()
        if task.cancelled():
            raise CancelledError("The folder was closed, or is no longer trusted.")
        return task.result()

    def suspend(self) -> None:
        """Starts nothing unasked until the next change."""
        self.automatic.suspend()
        self.keeping_up.give_up()
        self.announce()

    def end_warm_indexers(self) -> None:
        """Ends the indexers that wait for the next update. That waits, so another thread does."""
        self._loop.run_in_executor(None, self.warm.close, self.path)

    def close(self) -> None:
        """Ends the work and the watching."""
        self.uris = []
        self._cancel_tasks()
        self.keeping_up.give_up()
        self.automatic.stop()
        self.monitor.stop()
        self.end_warm_indexers()

    def _status(self, uri: str, update: Update, revision: int) -> Status:
        snapshot, top = self.view(update.snapshot, [uri]), self.spelled_path(uri)
        report = (
            update.report if snapshot is update.snapshot else snapshot.report(MOST_CHANGES_SENT)
        )
        changes = (change for details in report.details.values() for change in details.changes)
        return Status(
            workspace=uri,
            root=uri if top == path_of(uri) else uri_of(top),
            revision=revision,
            busy=update.busy or self.keeping_up.is_active,
            report=report,
            titles={
                found.name: title_of(found.target, top) if found.target else found.name
                for found in snapshot.judgements
            },
            packages={c.path: package_name(c.path) for c in changes if c.role == "dependency"},
            unbuilt=tuple(
                Unbuilt(
                    **dict(project),
                    title=project_title(top, project.root, project.language),
                    name=f"./{project.root}",
                )
                for project in snapshot.unindexed
            ),
        )

    def _will_be_repaired(self, snapshot: Snapshot) -> bool:
        if not (self._wants_on_save and self._may_run_unasked) or NOT_APPROVED in snapshot.remarks:
            return False
        return any(
            state_of(found.freshness) == "stale" and found.changes and not found.last_failure
            for _, found in snapshot.indexes()
        )

    def _arrive(self, update: Update, may_run_unasked: bool) -> None:
        if self.latest and self.latest.snapshot.contents() != update.snapshot.contents():
            self.has_changed = True
        self.latest, self._may_run_unasked = update, may_run_unasked
        self.announce()

    def _cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()

    # The monitor's thread, or the automatic one, calls the rest.

    def _publish(self, update: Update) -> None:
        approved = self._wants_on_save and approvals(update.snapshot.workspace).automatic
        self._soon(partial(self._arrive, update, approved))

    def _locate(self, folder: str) -> str:
        self.path = workspace_of(folder)
        for uri in tuple(self.uris):
            other = path_of(uri) or folder
            if other != folder and workspace_of(other) != self.path:
                self._soon(partial(self._listener.folder_left, uri))
        return find_workspace(folder)

    def _reindex(self, targets: list[Target]) -> None:
        work = self._listener.reindex_is_due(self, targets)
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _soon(self, action: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # The loop is closed once the server has ended.
            self._loop.call_soon_threadsafe(action)


def workspace_of(folder: str) -> str:
    """Returns the workspace that holds a folder, or the folder itself if it is not there."""
    try:
        return find_workspace(folder)
    except UsageError:
        return folder  # The monitor reports that it is not there.


def _place_of(uri: str, workspace: str) -> str:
    place = relative(os.path.realpath(path_of(uri) or workspace), workspace)
    return "" if is_outside(place) else join("", place)
