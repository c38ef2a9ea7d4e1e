"""Shows the progress of a re-index, and lets the user stop it."""

import asyncio
import threading
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from scip_fresh.lsp.connection import Connection
from scip_fresh.lsp.messages import Messages, without_backticks, without_links
from scip_fresh.model.text import sanitise
from scip_fresh.reindex.runner import Control

_CREATE_TIMEOUT = 2.0
_END_TIMEOUT = 5.0
_AUTOMATIC_DELAY = 2.0
"""An automatic run shows no progress for this long, so that a quick one leaves the screen still."""


class Progress:
    """The re-indexes that are running."""

    def __init__(self, connection: Connection, messages: Messages) -> None:
        self.tokens: set[str] = set()
        self._connection = connection
        self._messages = messages
        self._idle = asyncio.Event()
        self._idle.set()

    @asynccontextmanager
    async def follow(self, cancel: threading.Event, *, automatic: bool) -> AsyncIterator[Control]:
        """Yields the control of a re-index, whose callbacks any thread may call."""
        loop, bar = asyncio.get_running_loop(), _Bar(self._connection)

        def say(message: str) -> None:
            loop.call_soon_threadsafe(self._messages.log, message)
            loop.call_soon_threadsafe(bar.report, message)

        def progress(name: str, elapsed: float, line: str) -> None:
            if line or elapsed >= 1:  # Until then, what was said before the run stays in view.
                message = f"{sanitise(name)}, {elapsed:.0f}s {sanitise(line, 120)}"
                loop.call_soon_threadsafe(bar.report, message.rstrip())

        self.tokens.add(bar.token)
        self._idle.clear()
        showing = asyncio.create_task(bar.show(after=_AUTOMATIC_DELAY * automatic))
        try:
            if not automatic:
                await showing
            yield Control(say, progress, cancel, automatic, "unasked" if automatic else "asked")
        except asyncio.CancelledError:
            cancel.set()  # The indexer must not outlive the task that waits for it.
            raise
        finally:
            showing.cancel()
            bar.end()
            self.tokens.remove(bar.token)
            if not self.tokens:
                self._idle.set()

    async def ended(self) -> None:
        """Waits, within reason, until no re-index is running."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), _END_TIMEOUT)


class _Bar:
    """One work-done progress. Only the event loop calls it."""

    def __init__(self, connection: Connection) -> None:
        self.token = f"scip-fresh/{uuid.uuid4()}"
        self._connection = connection
        self._is_shown = False
        self._message: str | None = None

    async def show(self, after: float) -> None:
        if not self._connection.abilities.progress:
            return
        await asyncio.sleep(after)
        with suppress(JsonRpcException, TimeoutError):
            params = types.WorkDoneProgressCreateParams(self.token)
            created = self._connection.window_work_done_progress_create_async(params)
            await asyncio.wait_for(created, _CREATE_TIMEOUT)
            self._is_shown = True
            self._send(
                types.WorkDoneProgressBegin("Re-indexing", cancellable=True, message=self._message)
            )

    def report(self, message: str) -> None:
        text = without_links(without_backticks(message))
        if text != self._message:
            self._message = text
            self._send(types.WorkDoneProgressReport(cancellable=True, message=text))

    def end(self) -> None:
        self._send(types.WorkDoneProgressEnd())
        self._is_shown = False

    def _send(self, value: object) -> None:
        if self._is_shown:
            self._connection.progress(types.ProgressParams(self.token, value))
