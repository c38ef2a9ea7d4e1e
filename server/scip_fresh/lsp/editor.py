"""One editor's session: it joins the settings, folders, open files and commands."""

import asyncio
import os
from functools import partial

from lsprotocol import types

from scip_fresh.host.uris import path_of
from scip_fresh.inputs.target import Target
from scip_fresh.lsp import protocol
from scip_fresh.lsp.commands import Commands, Request
from scip_fresh.lsp.connection import Connection
from scip_fresh.lsp.dispatch import Dispatcher, has_index
from scip_fresh.lsp.documents import Documents
from scip_fresh.lsp.folders import Folders, Place
from scip_fresh.lsp.messages import Messages
from scip_fresh.lsp.open_workspace import Listener, OpenWorkspace
from scip_fresh.lsp.progress import Progress
from scip_fresh.lsp.protocol import CommandArgument, Status
from scip_fresh.lsp.quick_fixes import approval_action, quick_fixes
from scip_fresh.lsp.settings import SettingsSource
from scip_fresh.monitor.automatic import NOT_APPROVED
from scip_fresh.reindex.update.warm import WarmIndexers


class Editor:
    """Everything here runs on the event loop, which runs no program and writes no file."""

    def __init__(self, connection: Connection) -> None:
        messages = Messages(connection)
        self.settings = SettingsSource(connection, messages, self._apply_settings)
        self.folders = Folders(self._open_workspace)
        self.documents = Documents(connection, self.folders)
        self.progress = Progress(connection, messages)
        self.commands = Commands(messages, self.progress, self.documents)
        self.dispatcher = Dispatcher(self.folders, messages)
        self._connection = connection
        self._warm = WarmIndexers()
        self._is_listening = False
        """Whether the client may be sent statuses: from `initialized` to `shutdown`."""
        self._has_first_settings = False
        self._is_automatic = False
        self._asked: set[OpenWorkspace] = set()
        """Where approval of automatic runs has been asked for since they were turned on."""

    async def begin(self) -> None:
        """Starts sending statuses, and fetches the settings."""
        self._is_listening = True
        for opened in self.folders.workspaces():
            for status in opened.statuses.values():
                self._send(status)
        await self.settings.pull()
        self._has_first_settings = True
        await self.settings.subscribe()

    def typed(self, uri: str, text: str) -> None:
        """Takes a file's new text. A user who types is not idle."""
        self.documents.put(uri, text, edited=True)
        for opened in self.folders.workspaces():
            opened.automatic.postpone()

    def saved(self, uri: str) -> None:
        """Tells the monitors of a save, sooner than the file system does."""
        if path := path_of(uri):
            for opened in self.folders.workspaces():
                opened.automatic.postpone()
                opened.monitor.hint(os.path.realpath(path))
        self.documents.saved(uri)

    async def check(self, workspace: object) -> dict[str, object]:
        """Rescans, and returns the status of the named folder, or else of the first."""
        places = self.folders.places(workspace)
        await asyncio.gather(*(asyncio.wrap_future(p.opened.monitor.check()) for p in places))
        await self.documents.caught_up()
        opened, [uri, *_] = places[0]
        if uri not in opened.uris:  # The rescan found that it is in another workspace now.
            return await self.check(workspace)
        return opened.statuses[uri].model_dump(mode="json")

    def code_actions(
        self, params: types.CodeActionParams
    ) -> list[types.CodeAction | types.Command]:
        """Returns the quick fixes for a range, in the form that the client takes."""
        file = self.documents.published.get(params.text_document.uri)
        wanted = not params.context.only or {"", "quickfix"} & set(params.context.only)
        opened = file and file.opened
        if not (file and opened and opened.uris and wanted and self.settings.current.trusted):
            return []
        actions = quick_fixes(params, opened, file.marks, self.documents.unsaved_inputs(opened))
        if waiting := self.commands.questions.waiting.get(opened):
            actions.insert(0, approval_action(opened, *waiting))
        if self._connection.abilities.code_action_literals:
            return list(actions)
        return [action.command for action in actions if action.command]

    async def withdraw_approval(self, request: Request) -> None:
        """Withdraws a workspace's approval, and does not ask for it again unbidden."""
        self._asked.add(request.place.opened)
        await self.commands.revoke(request)

    async def close(self) -> None:
        """Stops the monitors, and waits a moment for cancelled indexers to end."""
        self._is_listening = False
        for opened in self.folders.workspaces():
            opened.close()
        await self.progress.ended()

    def _open_workspace(self, folder: str) -> OpenWorkspace:
        listener = Listener(self._send, self._on_change, self._reindex_unasked, self.folders.move)
        opened = OpenWorkspace(folder, listener, self._warm)
        opened.configure(self.settings.current)
        return opened

    def _apply_settings(self) -> None:
        settings = self.settings.current
        self.documents.configure(settings.diagnostics)
        was_automatic = self._is_automatic
        self._is_automatic = settings.trusted and settings.auto_reindex != "off"
        if not self._is_automatic:
            self._asked.clear()
        for opened in self.folders.workspaces():
            opened.configure(settings)
            if self._is_automatic and not was_automatic and self._has_first_settings:
                self._ask_once(opened)

    def _on_change(self, opened: OpenWorkspace) -> None:
        self.documents.refresh()
        # Merely opening a stale project is no reason to interrupt anyone.
        if opened.has_changed and opened.latest and NOT_APPROVED in opened.latest.report.warnings:
            self._ask_once(opened)

    def _ask_once(self, opened: OpenWorkspace) -> None:
        place = Place(opened, list(opened.uris))
        if self._is_automatic and opened not in self._asked and has_index(place):
            self._asked.add(opened)
            ask = partial(self.commands.ask_for_automatic_runs, unless_approved=True)
            self.dispatcher.start(self.dispatcher.run(ask, [place], CommandArgument()))

    async def _reindex_unasked(self, opened: OpenWorkspace, targets: list[Target]) -> None:
        run = partial(self.commands.reindex_unasked, targets=targets)
        await self.dispatcher.run(run, [Place(opened, list(opened.uris))], CommandArgument())

    def _send(self, status: Status) -> None:
        if self._is_listening:
            self._connection.protocol.notify(protocol.STATUS, status.model_dump(mode="json"))
