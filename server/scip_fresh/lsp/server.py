"""Wires the protocol's messages to the editor's session, and runs the process."""

import os
import sys
import threading
import time
from typing import Any, NoReturn

from lsprotocol import types

from scip_fresh.host.memory import settle_in
from scip_fresh.host.processes import is_running
from scip_fresh.host.uris import uri_of
from scip_fresh.lsp import protocol
from scip_fresh.lsp.connection import Connection
from scip_fresh.lsp.dispatch import Command
from scip_fresh.lsp.editor import Editor
from scip_fresh.monitor.log import start_logging

_PARENT_PERIOD = 2.0


def serve(default_folder: str | None) -> int:
    """Serves on stdio until the client leaves."""
    start_logging()
    output, sys.stdout = sys.stdout.buffer, sys.stderr  # A plugin's `print` must not reach it.
    server = create_server(default_folder)
    settle_in()
    server.start_io(sys.stdin.buffer, output)
    return 0


def create_server(default_folder: str | None = None) -> Connection:
    """Returns a server. `default_folder` is opened if the client names no folder."""
    server = Connection()
    editor = Editor(server)
    _handle_lifecycle(server, editor, default_folder)
    _handle_commands(server, editor)
    _handle_documents(server, editor)
    return server


def _handle_commands(server: Connection, editor: Editor) -> None:
    @server.feature(protocol.CHECK)
    async def check(params: Any) -> dict[str, object]:
        return await editor.check(getattr(params, "workspace", None))

    def register(name: str, command: Command) -> None:
        @server.command(name)
        async def execute(*arguments: Any) -> None:
            trusted = editor.settings.current.trusted
            await editor.dispatcher.execute(command, next(iter(arguments), None), allowed=trusted)

    register(protocol.REINDEX, editor.commands.reindex)
    register(protocol.STAMP, editor.commands.stamp)
    register(protocol.FORGET, editor.commands.forget)
    register(protocol.TRUST, editor.commands.trust)

    @server.command(protocol.REVOKE)
    async def revoke(*arguments: Any) -> None:
        command, argument = editor.withdraw_approval, next(iter(arguments), None)
        await editor.dispatcher.execute(command, argument, allowed=True, everywhere=True)

    @server.command(protocol.CANCEL)
    async def cancel(*arguments: Any) -> None:
        editor.dispatcher.cancel_all()

    @server.feature(types.WINDOW_WORK_DONE_PROGRESS_CANCEL)
    def cancel_progress(params: types.WorkDoneProgressCancelParams) -> None:
        if params.token in editor.progress.tokens:
            editor.dispatcher.cancel_all()


def _handle_lifecycle(server: Connection, editor: Editor, default_folder: str | None) -> None:
    shut_down = False

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        editor.settings.initialize(params.initialization_options)
        path = params.root_path or default_folder
        single = params.root_uri or (uri_of(os.path.abspath(path)) if path else "")
        for uri in [folder.uri for folder in params.workspace_folders or ()] or [single]:
            if uri:
                editor.folders.add(uri)
        # In a container the editor's process id means nothing.
        if params.process_id and is_running(params.process_id):
            threading.Thread(target=_leave_with, args=(params.process_id,), daemon=True).start()

    @server.feature(types.INITIALIZED)
    async def initialized(params: types.InitializedParams) -> None:
        await editor.begin()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configure(params: types.DidChangeConfigurationParams) -> None:
        if not editor.settings.take(params.settings):
            editor.dispatcher.start(editor.settings.pull())

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        for folder in params.event.removed:
            editor.folders.remove(folder.uri)
        for folder in params.event.added:
            editor.folders.add(folder.uri)
        editor.documents.refresh()

    @server.feature(types.SHUTDOWN)
    async def shutdown(params: None) -> None:
        nonlocal shut_down
        shut_down = True
        await editor.close()

    @server.feature(types.EXIT)
    def leave(params: None) -> None:
        os._exit(0 if shut_down else 1)  # No thread may hold the exit up.


def _handle_documents(server: Connection, editor: Editor) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        editor.documents.put(params.text_document.uri, params.text_document.text, edited=False)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes[-1:]:
            editor.typed(params.text_document.uri, change.text)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        editor.saved(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        editor.documents.close(params.text_document.uri)

    quick_fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, quick_fixes)
    def code_action(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
        return editor.code_actions(params)


def _leave_with(editor_process: int) -> NoReturn:
    while is_running(editor_process):
        time.sleep(_PARENT_PERIOD)
    os._exit(1)
