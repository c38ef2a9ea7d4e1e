"""Says things to the user through the editor, within what the editor can do."""

import asyncio
import threading
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from scip_fresh.model.text import sanitise
from scip_fresh.reindex.runner import Control

_CREATE_TIMEOUT = 2.0
_END_TIMEOUT = 5.0


class Messages:
    """Pop-ups, prompts, the log and progress."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.cancellations: dict[str, threading.Event] = {}
        self._idle = asyncio.Event()
        self._idle.set()

    def show(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        """Shows a pop-up."""
        self._server.window_show_message(types.ShowMessageParams(kind, _without_links(text)))

    def log(self, text: str, kind: types.MessageType = types.MessageType.Info) -> None:
        """Writes to the editor's log."""
        self._server.window_log_message(types.LogMessageParams(kind, text))

    async def ask(self, text: str, action: str, kind: types.MessageType) -> bool | None:
        """Returns whether the user chose `action`, or None if the editor cannot ask."""
        actions = [types.MessageActionItem(action), types.MessageActionItem("Cancel")]
        question = types.ShowMessageRequestParams(kind, _without_links(text), actions)
        try:
            answer = await self._server.window_show_message_request_async(question)
        except JsonRpcException:
            return None
        return answer is not None and answer.title == action

    def can_open(self) -> bool:
        """Returns whether the editor opens a file when it is asked to."""
        window = self._server.client_capabilities.window
        return bool(window and window.show_document and window.show_document.support)

    def open(self, uri: str) -> None:
        """Asks the editor to open a file."""
        self._server.window_show_document(types.ShowDocumentParams(uri, take_focus=True))

    @asynccontextmanager
    async def progress(self, *, low_priority: bool) -> AsyncIterator[Control]:
        """Yields the control of a re-index, whose callbacks any thread may call."""
        loop, token = asyncio.get_running_loop(), f"scip-fresh/{uuid.uuid4()}"
        shown = await self._create(token)
        last = ""

        def send(value: object) -> None:
            if shown:
                self._server.progress(types.ProgressParams(token, value))

        def report(message: str) -> None:
            nonlocal last
            if message != last:
                last = message
                text = _without_links(message)
                loop.call_soon_threadsafe(
                    send, types.WorkDoneProgressReport(cancellable=True, message=text)
                )

        def say(message: str) -> None:
            loop.call_soon_threadsafe(self.log, message)
            report(message)

        def progress(name: str, elapsed: float, line: str) -> None:
            if line or elapsed >= 1:  # Until then, what was said before the run stays in view.
                index = "" if name == "scip" else f"{sanitise(name)} "
                report(f"{index}{elapsed:.0f}s {sanitise(line, 120)}".rstrip())

        self.cancellations[token] = threading.Event()
        self._idle.clear()
        send(types.WorkDoneProgressBegin("Re-indexing", cancellable=True))
        try:
            yield Control(say, progress, self.cancellations[token], low_priority)
        finally:
            # If the request itself was cancelled, the indexer must not run on.
            self.cancellations.pop(token).set()
            send(types.WorkDoneProgressEnd())
            shown = False
            if not self.cancellations:
                self._idle.set()

    async def progress_ended(self) -> None:
        """Waits, within reason, until no re-index is running."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), _END_TIMEOUT)

    async def _create(self, token: str) -> bool:
        window = self._server.client_capabilities.window
        if window and window.work_done_progress:
            with suppress(JsonRpcException, TimeoutError):
                params = types.WorkDoneProgressCreateParams(token)
                created = self._server.window_work_done_progress_create_async(params)
                await asyncio.wait_for(created, _CREATE_TIMEOUT)
                return True
        return False


def _without_links(text: str) -> str:
    """VS Code turns `[text](address)` in a message into a link, which may run a command."""
    return text.replace("](", "] (")
