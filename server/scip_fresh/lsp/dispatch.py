"""Runs commands across the editor's folders, in the foreground or not, and stops them."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from pygls.exceptions import JsonRpcInvalidParams

from scip_fresh.lsp import outcomes
from scip_fresh.lsp.commands import Request
from scip_fresh.lsp.folders import Folders, Place
from scip_fresh.lsp.messages import Messages
from scip_fresh.lsp.protocol import CommandArgument, Notice
from scip_fresh.lsp.settings import first_problem
from scip_fresh.model.errors import CancelledError, UserError

Command = Callable[[Request], Coroutine[object, object, list[str] | None]]

_log = logging.getLogger(__name__)


class Dispatcher:
    """The commands that are under way."""

    def __init__(self, folders: Folders, messages: Messages) -> None:
        self._folders = folders
        self._messages = messages
        self._cancels: set[threading.Event] = set()
        self._background: set[asyncio.Task[None]] = set()

    async def execute(
        self, command: Command, raw: object, *, allowed: bool, everywhere: bool = False
    ) -> None:
        """Runs a command on the named folder, else on those with an index or `everywhere`."""
        try:
            argument = CommandArgument.model_validate(raw or {})
        except ValidationError as error:
            raise JsonRpcInvalidParams(f"The argument {first_problem(error)}.") from error
        places = self._folders.places(argument.workspace)
        if not allowed:
            refusal = "scip-fresh runs nothing in restricted mode. Trust the workspace first."
            return self._messages.tell(Notice(severity="warning", message=refusal))
        if not everywhere:
            places = [place for place in places if has_index(place, argument.name)] or places
        if not argument.wait:
            return self.start(self.run(command, places, argument))
        try:
            return await self.run(command, places, argument)
        except asyncio.CancelledError:
            self._suspend()
            raise

    async def run(self, command: Command, places: list[Place], argument: CommandArgument) -> None:
        """Runs a command in each place in turn, until the user cancels it."""
        results = []
        with self._cancellable() as cancel:
            for place in places:
                result = None
                try:
                    if not cancel.is_set() and place.opened.uris:
                        result = await place.opened.run(command(Request(place, argument, cancel)))
                except CancelledError:
                    pass
                except UserError as error:
                    addressed = argument.model_copy(update={"workspace": place.uris[0]})
                    self._messages.tell(outcomes.refusal(error, addressed))
                results.append(result)
        if results and None not in results:
            titles = [title for result in results for title in result or ()]
            self._messages.tell(outcomes.nothing_needed(titles))

    def start(self, work: Coroutine[object, object, None]) -> None:
        """Carries on with work that no request waits for."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._finish)

    def cancel_all(self) -> None:
        """Stops every command and automatic run. None starts by itself until the next change."""
        self._suspend()
        for cancel in self._cancels:
            cancel.set()

    def _suspend(self) -> None:
        for opened in self._folders.workspaces():
            opened.suspend()

    @contextmanager
    def _cancellable(self) -> Iterator[threading.Event]:
        self._cancels.add(cancel := threading.Event())
        try:
            yield cancel
        finally:
            self._cancels.remove(cancel)

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._background.remove(task)
        if not task.cancelled() and (error := task.exception()):
            _log.error("A command failed.", exc_info=error)
            message = "scip-fresh could not finish the command. Its log says why."
            self._messages.tell(Notice(severity="error", message=message))


def has_index(place: Place, name: str | None = None) -> bool:
    """Returns whether any index, or the named one, covers these folders."""
    reports = [status.report for uri, status in place.opened.statuses.items() if uri in place.uris]
    return any(
        details.expected and name in (None, key)
        for report in reports
        for key, details in report.details.items()
    )
