"""The server's commands: re-index, stamp and trust."""

import asyncio
import os
from collections.abc import Callable
from typing import TypeVar

from lsprotocol.types import MessageType

from scip_fresh.host.uris import uri_of
from scip_fresh.inputs.target import Target
from scip_fresh.lsp.documents import Documents
from scip_fresh.lsp.folders import OpenWorkspace
from scip_fresh.lsp.messages import Messages
from scip_fresh.lsp.protocol import CommandArgument
from scip_fresh.model.errors import CancelledError
from scip_fresh.model.text import sanitise, some_of
from scip_fresh.reindex import trust
from scip_fresh.reindex.handoff import HandedOffError
from scip_fresh.reindex.reindex import Failure, outdated, reindex
from scip_fresh.reindex.stamp_and_forget import stamp
from scip_fresh.workspace.selection import to_reindex, to_stamp
from scip_fresh.workspace.workspace import Workspace

_Result = TypeVar("_Result")


class Commands:
    """Each command works on one workspace, and raises UserError for the server to show."""

    def __init__(self, messages: Messages, documents: Documents) -> None:
        self._messages = messages
        self._documents = documents

    async def reindex(self, opened: OpenWorkspace, argument: CommandArgument) -> None:
        """Re-indexes what is not fresh, once its command is approved."""

        def choose(workspace: Workspace) -> list[Target]:
            names = [argument.name] if argument.name else []
            chosen = to_reindex(workspace, names, workspace.path)
            return chosen if argument.force else outdated(workspace, chosen)

        asked: set[Target] = set()
        async with opened.asking:
            while True:  # The configuration can change while a prompt is open.
                targets = await _after_check(opened, choose)
                workspace = opened.workspace
                approved = list(
                    filter((await asyncio.to_thread(trust.approvals, workspace)).allow, targets)
                )
                waiting = [t for t in targets if t not in approved and t not in asked]
                if not waiting:
                    break
                for target in waiting:
                    asked.add(target)
                    await self._ask_to_run(workspace, target)
        if not targets and (unsaved := self._documents.unsaved.get(opened)):
            self._messages.show(f"Save {some_of(unsaved)} first: the index is built from the disk.")
        if approved:
            await self.run_reindex(opened, approved, force=argument.force, asked=True)

    async def run_reindex(
        self, opened: OpenWorkspace, targets: list[Target], *, force: bool, asked: bool
    ) -> None:
        """Runs a re-index with progress. Only one that was `asked` for may cause a pop-up."""
        async with self._messages.progress(low_priority=not asked) as control:

            def work() -> list[Failure]:
                with opened.monitor.busy():
                    return reindex(opened.monitor.copy_workspace(), targets, control, force=force)

            failures = await asyncio.to_thread(work)
        await self._documents.caught_up()
        for failure in failures:
            text = f"Re-indexing {sanitise(failure.target.name)} failed. {failure.error}"
            self._messages.log(text, MessageType.Error)
            if asked and not isinstance(failure.error, CancelledError):
                self._report(opened, failure, text)

    async def stamp(self, opened: OpenWorkspace, argument: CommandArgument) -> None:
        """Adopts an index. The client has asked the user first."""

        def adopt(workspace: Workspace) -> str:
            target = to_stamp(workspace, argument.name, workspace.path)
            return stamp(workspace, target, None, force=argument.force)

        self._messages.log(await _after_check(opened, adopt))
        await asyncio.wrap_future(opened.monitor.check())
        await self._documents.caught_up()

    async def trust(self, opened: OpenWorkspace, argument: CommandArgument) -> None:
        """Approves the workspace's commands and automatic runs, if the user agrees."""
        requests = await _after_check(opened, lambda w: trust.requests_in(w.path, w.plan))
        workspace = opened.workspace
        listing = "; ".join(trust.describe_all(requests))
        question = (
            f"Let scip-fresh run these in {sanitise(workspace)}, automatically too? {listing}"
        )
        if await self._ask(question, "Approve"):
            await asyncio.to_thread(trust.grant, workspace, requests, automatic=True)

    async def _ask_to_run(self, workspace: str, target: Target) -> None:
        request = await asyncio.to_thread(trust.Request.of, workspace, target)
        command = trust.describe(request)
        question = f"This repository asks to run: {command}\nIt writes {sanitise(target.path)}."
        if await self._ask(question, "Run and approve"):
            await asyncio.to_thread(trust.grant, workspace, [request])

    async def _ask(self, question: str, action: str) -> bool:
        answer = await self._messages.ask(question, action, MessageType.Warning)
        advice = f"Not approved. To approve it, run `scip-fresh trust` in a terminal. {question}"
        if answer is None:
            self._messages.show(advice, MessageType.Warning)
        elif not answer:
            self._messages.log(advice)
        return bool(answer)

    def _report(self, opened: OpenWorkspace, failure: Failure, text: str) -> None:
        workspace = opened.spelled_workspace(opened.workspace)
        error = failure.error
        if isinstance(error, HandedOffError) and self._messages.can_open():
            self._messages.open(uri_of(os.path.join(workspace, error.note)))
        else:
            self._messages.show(text, MessageType.Error)


async def _after_check(opened: OpenWorkspace, use: Callable[[Workspace], _Result]) -> _Result:
    """Works on a copy of the workspace as it is on disk now, off the event loop."""
    await asyncio.wrap_future(opened.monitor.check())
    return await asyncio.to_thread(lambda: use(opened.monitor.copy_workspace()))
