"""A pytest-lsp client for the real server process, which waits for events and never sleeps."""

import asyncio
import os
from contextlib import asynccontextmanager

import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcMethodNotFound
from pygls.protocol import JsonRPCNotification, JsonRPCResponseMessage

from tests.support.repos import SCIP_FRESH, changes_of, outcome_of

# The server's routine rescan comes later than this, so only an event can meet it.
BY_EVENT = 4.5
PATIENCE = 90


class Client:
    def __init__(self):
        self.lsp = pytest_lsp.LanguageClient()
        self.statuses, self.messages, self.prompts, self.progress, self.opened = [], [], [], [], []
        self.notices, self.not_indexed = [], []
        self.diagnostics = {}
        self.published = []
        """Every publication of diagnostics, as a URI and their codes."""
        self.settings = None
        """The answer to `workspace/configuration`."""
        self.answer = None
        """What a prompt gets: True, False, a function that says which, or None for no method."""
        self._changed = asyncio.Event()
        self._version = 0
        converter = self.lsp.protocol._converter
        for plain in (JsonRPCNotification, JsonRPCResponseMessage):
            converter.register_structure_hook(plain, lambda o, c: c(**o))
        # lsprotocol takes any code action that has a command for a bare command.
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda o, _: converter.structure(o, types.CodeAction)
        )
        self._collect("scipFresh/status", self.statuses.append)
        self._collect(types.WINDOW_SHOW_MESSAGE, self.messages.append)
        self._collect(types.WINDOW_LOG_MESSAGE, lambda params: None)
        self._collect(types.WINDOW_WORK_DONE_PROGRESS_CREATE, lambda params: None)
        self._collect(types.PROGRESS, self.progress.append)
        self._collect(types.WINDOW_SHOW_MESSAGE_REQUEST, self._prompt)
        self._collect(types.WINDOW_SHOW_DOCUMENT, self._show_document)
        self._collect(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, self._publish)
        self._collect(types.WORKSPACE_CONFIGURATION, lambda params: [self.settings])
        self._collect("scipFresh/notice", self.notices.append)
        self._collect("scipFresh/notIndexed", self.not_indexed.append)

    async def until(self, condition, timeout=PATIENCE):
        try:
            async with asyncio.timeout(timeout):
                while not (result := condition()):
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            raise AssertionError(
                f"Not reached. Last: {self.statuses[-1:]} {self.diagnostics}"
            ) from None
        return result

    def status(self, folder=None):
        uri = folder and folder.as_uri()
        return next((s for s in reversed(self.statuses) if uri in (None, s["workspace"])), None)

    async def shows(self, outcome, changes=None, name="scip", folder=None, timeout=BY_EVENT):
        """Waits until the newest status, unasked, has this verdict."""

        def reached():
            status = self.status(folder)
            if not status or status["busy"] or name not in status["report"]["details"]:
                return None
            same = changes is None or changes_of(status["report"], name) == changes
            return status if same and outcome_of(status["report"], name) == outcome else None

        return await self.until(reached, timeout)

    async def check(self, **params):
        return await self.lsp.protocol.send_request_async("scipFresh/check", params)

    async def execute(self, command="scipFresh.reindex", *arguments):
        params = types.ExecuteCommandParams(command, list(arguments))
        return await self.lsp.workspace_execute_command_async(params)

    async def apply(self, action):
        return await self.execute(action.command.command, *action.command.arguments)

    def start(self, request_id):
        """Starts a re-index that can be cancelled by its id."""
        params = types.ExecuteCommandParams("scipFresh.reindex", [])
        send = self.lsp.protocol.send_request_async
        return asyncio.ensure_future(send(types.WORKSPACE_EXECUTE_COMMAND, params, request_id))

    async def open(self, path, text=None):
        uri = path.as_uri()
        text = path.read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(uri, "python", 0, text)
        self.lsp.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.until(lambda: uri in self.diagnostics)
        return uri

    def type(self, uri, text):
        self._version += 1
        document = types.VersionedTextDocumentIdentifier(self._version, uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.lsp.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def marks(self, uri, *codes):
        """Waits until a file's diagnostics have exactly these codes."""
        await self.until(lambda: {d.code for d in self.diagnostics[uri]} == set(codes))
        return self.diagnostics[uri]

    async def actions(self, uri, diagnostic):
        context = types.CodeActionContext([diagnostic])
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(uri), diagnostic.range, context
        )
        return await self.lsp.text_document_code_action_async(params)

    def set(self, **settings):
        params = types.DidChangeConfigurationParams({"scipFresh": settings})
        self.lsp.workspace_did_change_configuration(params)

    def change_folders(self, added=(), removed=()):
        event = types.WorkspaceFoldersChangeEvent(_folders(added), _folders(removed))
        self.lsp.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(event)
        )

    @property
    def process(self):
        return self.lsp._server

    def _collect(self, method, action):
        @self.lsp.feature(method)
        def handle(params):
            self._changed.set()
            return action(params)

    def _publish(self, params):
        self.diagnostics[params.uri] = list(params.diagnostics)
        self.published.append((params.uri, [each.code for each in params.diagnostics]))

    def _prompt(self, params):
        self.prompts.append(params.message)
        if self.answer is None:
            raise JsonRpcMethodNotFound.of(types.WINDOW_SHOW_MESSAGE_REQUEST)
        agreed = self.answer() if callable(self.answer) else self.answer
        return params.actions[0] if agreed else None

    def _show_document(self, params):
        self.opened.append(params.uri)
        return types.ShowDocumentResult(True)


@asynccontextmanager
async def serving(*folders, settings=None, encoding="utf-16", wrapper=(), env=None, buttons=False):
    """Yields a client whose server has set up its watches. `buttons` asks for notices."""
    client = Client()
    await client.lsp.start_io(*wrapper, *SCIP_FRESH, "server", env=os.environ | (env or {}))
    capabilities = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        workspace=types.WorkspaceClientCapabilities(configuration=True),
        text_document=types.TextDocumentClientCapabilities(
            publish_diagnostics=types.PublishDiagnosticsClientCapabilities(
                related_information=True
            ),
            code_action=types.CodeActionClientCapabilities(
                code_action_literal_support=types.ClientCodeActionLiteralOptions(
                    types.ClientCodeActionKindOptions([types.CodeActionKind.QuickFix])
                )
            ),
        ),
        experimental={"scipFresh": {"notices": buttons}},
        window=types.WindowClientCapabilities(
            work_done_progress=True, show_document=types.ShowDocumentClientCapabilities(True)
        ),
    )
    try:
        await client.lsp.initialize_session(
            types.InitializeParams(
                capabilities, workspace_folders=_folders(folders), initialization_options=settings
            )
        )
        if folders:
            await client.check()
        yield client
        if client.process.returncode is None:
            await client.lsp.shutdown_session()
            assert await client.process.wait() == 0
    finally:
        if client.process.returncode is None:
            client.process.kill()
        await client.lsp.stop()


def _folders(paths):
    return [types.WorkspaceFolder(path.as_uri(), path.name) for path in paths]
