"""The server's commands. Each raises UserError for the editor to show."""

import asyncio
import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from lsprotocol.types import MessageType

from scip_fresh.inputs.target import Target
from scip_fresh.lsp import approval, outcomes
from scip_fresh.lsp.choosing import one_name, targets_to_reindex
from scip_fresh.lsp.documents import Documents
from scip_fresh.lsp.folders import Place
from scip_fresh.lsp.messages import Messages
from scip_fresh.lsp.open_workspace import OpenWorkspace
from scip_fresh.lsp.progress import Progress
from scip_fresh.lsp.protocol import CommandArgument, Notice
from scip_fresh.lsp.titles import folder_title, title_of
from scip_fresh.model.errors import CancelledError
from scip_fresh.reindex import trust
from scip_fresh.reindex.reindex import Failure, outdated, reindex
from scip_fresh.reindex.stamp_and_forget import forget, stamp
from scip_fresh.workspace.selection import to_forget, to_stamp
from scip_fresh.workspace.snapshot import Snapshot
from scip_fresh.workspace.workspace import Workspace

_Result = TypeVar("_Result")


class Request(NamedTuple):
    """A command's work in one workspace."""

    place: Place
    argument: CommandArgument
    cancel: threading.Event
    """Set when the user stops the command, which may span several workspaces."""


class _Plan(NamedTuple):
    workspace: Workspace
    chosen: list[Target]
    needed: list[Target]
    questions: dict[Target, approval.Question]


class Commands:
    """Each command returns the titles of the indexes that needed nothing, or None if it acted."""

    def __init__(self, messages: Messages, progress: Progress, documents: Documents) -> None:
        self.questions = approval.Questions(messages)
        self._messages = messages
        self._progress = progress
        self._documents = documents

    async def reindex(self, request: Request) -> list[str] | None:
        """Re-indexes what is not fresh, once what will run is approved."""
        opened, argument = request.place.opened, request.argument
        has_buttons = self._messages.has_buttons
        # An editor with buttons has done the saving that its user chose. No other does any.
        is_settled = has_buttons and argument.save is not None
        await self._documents.caught_up()
        unsaved = [] if is_settled else self._documents.unsaved_inputs(opened)
        if unsaved:
            self._messages.tell(outcomes.unsaved(opened, unsaved, _addressed(request)))
            if has_buttons:
                return None  # The button that the user chooses sends the command again.
        plan = await self._approved_plan(request)
        if allowed := [target for target in plan.needed if target not in plan.questions]:
            failures = await self._run(request, allowed, plan.workspace)
            names = {target.path: target.name for target in allowed}
            for target, error in failures:
                retry = _addressed(request).model_copy(update={"name": names.get(target.path)})
                self._messages.tell(outcomes.failure(opened, target.name, error, retry))
        if plan.needed or unsaved:
            return None
        return [title_of(target, opened.spelled_path()) for target in plan.chosen]

    async def reindex_unasked(self, request: Request, targets: list[Target]) -> None:
        """Runs an automatic re-index. A failure shows in the status, and causes no pop-up."""
        await self._run(request, targets, None)

    async def stamp(self, request: Request) -> None:
        """Adopts an index. The client has asked the user first."""
        argument = request.argument

        def adopt(workspace: Workspace, view: Snapshot) -> str:
            target = to_stamp(workspace, one_name(view, argument), workspace.path)
            return stamp(workspace, target, argument.commit, force=argument.force)

        self._messages.log(await _after_check(request.place, adopt))
        await self._settle(request.place.opened)

    async def forget(self, request: Request) -> None:
        """Drops an index's stamps and kept copies."""

        def drop(workspace: Workspace, view: Snapshot) -> None:
            forget(
                workspace, to_forget(workspace, one_name(view, request.argument), workspace.path)
            )

        await _after_check(request.place, drop)
        await self._settle(request.place.opened)

    async def trust(self, request: Request) -> None:
        """Approves what the workspace runs, and automatic runs, if the user agrees."""
        opened, accept = request.place.opened, request.argument.accept
        if accept == "automatic":
            # The user was shown no command, so each that is not approved is still asked about.
            await asyncio.to_thread(trust.grant, opened.path, [], automatic=True)
        elif accept and await self.questions.accept(opened, accept):
            await self.reindex(request)
        else:
            await self.ask_for_automatic_runs(request, unless_approved=False)

    async def ask_for_automatic_runs(self, request: Request, *, unless_approved: bool) -> None:
        """Asks whether the workspace may be re-indexed unasked."""

        def question(workspace: Workspace, view: Snapshot) -> approval.Question | None:
            targets = targets_to_reindex(workspace, view, CommandArgument())
            found = approval.question_before_automatic_runs(workspace.path, targets)
            return None if unless_approved and approval.is_granted(found) else found

        async with self.questions.lock:
            if found := await _after_check(request.place, question):
                await self.questions.ask(request.place.opened, found)

    async def revoke(self, request: Request) -> None:
        """Withdraws every approval for the workspace."""
        opened = request.place.opened
        await asyncio.to_thread(trust.revoke, opened.path)
        opened.end_warm_indexers()
        message = f"Nothing is approved in {folder_title(opened.spelled_path())} now."
        self._messages.tell(Notice(severity="information", message=message))

    async def _approved_plan(self, request: Request) -> _Plan:
        """Returns what to run, after asking once about each part that needs approval."""
        make_plan = partial(_plan, request.argument)
        asked: list[approval.Question] = []
        plan = await _after_check(request.place, make_plan)
        if not plan.questions:
            return plan
        async with self.questions.lock:
            while True:  # The configuration, or the approvals, can change while a prompt is open.
                plan = await _after_check(request.place, make_plan)
                questions = [each for each in plan.questions.values() if each not in asked]
                if not questions:
                    return plan
                for question in questions:
                    _stop_if_cancelled(request)
                    asked.append(question)
                    await self.questions.ask(request.place.opened, question)

    async def _run(
        self, request: Request, targets: list[Target], workspace: Workspace | None
    ) -> list[Failure]:
        """Runs a re-index with progress. One that brings no copy of the workspace is automatic."""
        _stop_if_cancelled(request)
        opened, force = request.place.opened, request.argument.force
        # Only messages use a target's name, and an editor's user knows it by its title.
        titled = [t._replace(name=title_of(t, opened.spelled_path())) for t in targets]
        async with self._progress.follow(request.cancel, automatic=not workspace) as control:

            def work() -> list[Failure]:
                with opened.monitor.busy():
                    copy = workspace or opened.monitor.copy_workspace()
                    return reindex(copy, titled, control, force=force, warm=opened.warm)

            failures = await asyncio.to_thread(work)
        await self._documents.caught_up()
        failures = [each for each in failures if not isinstance(each.error, CancelledError)]
        for target, error in failures:
            self._messages.log(f"{target.name} could not be indexed. {error}", MessageType.Error)
        return failures

    async def _settle(self, opened: OpenWorkspace) -> None:
        await asyncio.wrap_future(opened.monitor.check())
        await self._documents.caught_up()


def _plan(argument: CommandArgument, workspace: Workspace, view: Snapshot) -> _Plan:
    chosen = targets_to_reindex(workspace, view, argument)
    needed = chosen if argument.force else outdated(workspace, chosen)
    return _Plan(
        workspace, chosen, needed, approval.questions_before_running(workspace.path, needed)
    )


def _addressed(request: Request) -> CommandArgument:
    """Returns the argument that repeats the request in its own workspace alone."""
    workspace = request.argument.workspace or request.place.uris[0]
    return request.argument.model_copy(update={"workspace": workspace})


def _stop_if_cancelled(request: Request) -> None:
    if request.cancel.is_set():
        raise CancelledError("The command was cancelled.")


async def _after_check(place: Place, use: Callable[[Workspace, Snapshot], _Result]) -> _Result:
    """Works, off the event loop, on a copy of the workspace and on the folders' view of it."""
    monitor = place.opened.monitor
    update = await asyncio.wrap_future(monitor.check())
    view = place.opened.view(update.snapshot, place.uris)
    return await asyncio.to_thread(lambda: use(monitor.copy_workspace(), view))
