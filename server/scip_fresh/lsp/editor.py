"""One editor's connection: its settings, folders, open files and requests."""

import asyncio
import os
from collections.abc import Callable, Coroutine

from lsprotocol import types
from pydantic import ValidationError
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from scip_fresh.host.uris import path_of
from scip_fresh.inputs.target import Target
from scip_fresh.lsp import protocol
from scip_fresh.lsp.commands import Commands
from scip_fresh.lsp.documents import Documents
from scip_fresh.lsp.folders import Folders, OpenWorkspace
from scip_fresh.lsp.messages import Messages
from scip_fresh.lsp.protocol import CommandArgument, Settings
from scip_fresh.model.errors import UserError
from scip_fresh.model.text import sanitise

Command = Callable[[OpenWorkspace, CommandArgument], Coroutine[object, object, None]]


class Editor:
    """Everything here runs on the event loop, and none of it waits for the disk."""

    def __init__(self, server: LanguageServer) -> None:
        self.settings = Settings()
        self.messages = Messages(server)
        self.folders = Folders(self._follow, self._send)
        self.documents = Documents(self.folders, server.text_document_publish_diagnostics)
        self.commands = Commands(self.messages, self.documents)
        self.listening = False
        """Whether the client may be sent statuses: from `initialized` to `shutdown`."""
        self._server = server

    def configure(self, section: object) -> None:
        """Applies the `scipFresh` settings. Restricted mode ends only when the client says so."""
        if not isinstance(section, dict):
            return
        trusted = section.get("trusted", self.settings.trusted) is True
        try:
            self.settings = Settings.model_validate(section)
        except ValidationError as error:
            self.messages.show(f"The setting {_first_problem(error)}.", types.MessageType.Warning)
        self.settings = self.settings.model_copy(update={"trusted": trusted})
        self.documents.settings = self.settings.diagnostics
        for opened in self.folders.all():
            self._automate(opened)
        self.documents.refresh()

    def listen(self) -> None:
        """Starts sending statuses."""
        self.listening = True
        for opened in self.folders.all():
            self._send(opened, opened.uris)

    def typed(self, uri: str, text: str) -> None:
        """Takes a file's new text. A user who types is not idle."""
        self.documents.put(uri, text, edited=True)
        for opened in self.folders.all():
            opened.automatic.postpone()

    def saved(self, uri: str) -> None:
        """Tells the monitors of a save, sooner than the file system does."""
        if path := path_of(uri):
            for opened in self.folders.all():
                opened.monitor.hint(os.path.realpath(path))
        self.documents.saved(uri)

    async def check(self, workspace: object) -> dict[str, object]:
        """Rescans, and returns the status of the named folder, or else of the first."""
        chosen = self._chosen(workspace)
        answers = [asyncio.wrap_future(opened.monitor.check()) for opened, _ in chosen]
        updates = await asyncio.gather(*answers)
        await self.documents.caught_up()
        opened, uri = chosen[0]
        if uri not in opened.uris:  # The rescan found that it is in another workspace now.
            return await self.check(workspace)
        return opened.status(uri, updates[0])

    async def execute(self, command: Command, raw: object) -> None:
        """Runs a command on the named folder, or on every folder that it applies to."""
        try:
            argument = CommandArgument.model_validate(raw or {})
        except ValidationError as error:
            raise JsonRpcInvalidParams(f"The argument {_first_problem(error)}.") from error
        chosen = [opened for opened, _ in self._chosen(argument.workspace)]
        if not self.settings.trusted:
            refusal = "scip-fresh runs nothing in restricted mode. Trust the workspace first."
            return self.messages.show(refusal, types.MessageType.Warning)
        for opened in [f for f in chosen if _has_index(f, argument.name)] or chosen:
            try:
                await opened.run(command(opened, argument))
            except UserError as error:
                self.messages.show(str(error), types.MessageType.Error)
        return None

    def code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        """Returns one quick fix for each index that has a diagnostic in the range."""
        published = self.documents.published.get(params.text_document.uri)
        wanted = not params.context.only or {"", "quickfix"} & set(params.context.only)
        if not (published and published.opened and wanted and self.settings.trusted):
            return []
        lines = range(params.range.start.line, params.range.end.line + 1)
        named = [(d.code, d.range) for d in params.context.diagnostics]
        groups: dict[tuple[str, bool], list[types.Diagnostic]] = {}
        for diagnostic in published.diagnostics:
            here = (
                diagnostic.range.start.line in lines or (diagnostic.code, diagnostic.range) in named
            )
            if here and diagnostic.data:
                fix = diagnostic.data["name"], diagnostic.data["unsaved"]
                groups.setdefault(fix, []).append(diagnostic)
        actions = []
        for (name, unsaved), diagnostics in groups.items():
            title = "Re-index now" + ("" if name == "scip" else f": {sanitise(name, 80)}")
            title += " (save first)" if unsaved else ""
            argument = {"workspace": next(iter(published.opened.uris), None), "name": name}
            command = types.Command(title=title, command=protocol.REINDEX, arguments=[argument])
            kind = types.CodeActionKind.QuickFix
            actions.append(types.CodeAction(title, kind, diagnostics, command=command))
        return actions

    async def close(self) -> None:
        """Stops the monitors, and waits a moment for cancelled indexers to end."""
        self.listening = False
        for opened in self.folders.all():
            opened.stop()
        await self.messages.progress_ended()

    def _chosen(self, workspace: object) -> list[tuple[OpenWorkspace, str]]:
        if not self.folders.all():
            raise JsonRpcInvalidParams("No folder is open. Open one, then try again.")
        if workspace is None:
            return [(opened, opened.uris[0]) for opened in self.folders.all()]
        if found := self.folders.find(str(workspace)):
            return [found]
        raise JsonRpcInvalidParams(f"{sanitise(str(workspace))} is not an open workspace folder.")

    def _follow(self, folder: str) -> OpenWorkspace:
        loop = asyncio.get_running_loop()

        def run_reindex(opened: OpenWorkspace, targets: list[Target]) -> None:
            run = self.commands.run_reindex(opened, targets, force=False, asked=False)
            asyncio.run_coroutine_threadsafe(opened.run(run), loop).result()

        opened = OpenWorkspace(folder, self._on_update, run_reindex, self.folders.move)
        self._automate(opened)
        return opened

    def _automate(self, opened: OpenWorkspace) -> None:
        mode = self.settings.auto_reindex if self.settings.trusted else "off"
        opened.automatic.configure(mode, self.settings.auto_reindex_delay)
        if not self.settings.trusted:
            opened.cancel_commands()

    def _on_update(self, opened: OpenWorkspace, news: bool) -> None:
        self._send(opened, opened.uris if news else [])
        self.documents.refresh()

    def _send(self, opened: OpenWorkspace, uris: list[str]) -> None:
        if self.listening and opened.latest:
            for uri in uris:
                self._server.protocol.notify(protocol.STATUS, opened.status(uri, opened.latest))


def _has_index(opened: OpenWorkspace, name: str | None) -> bool:
    details = opened.latest.report.details if opened.latest else {}
    return any(found.expected and name in (None, key) for key, found in details.items())


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    if not problem["loc"]:
        return "must be an object"
    return sanitise(f"{'.'.join(map(str, problem['loc']))} is not valid: {problem['msg']}")
