"""Asks the user before anything that a repository supplies is run, and before automatic runs."""

import asyncio
import uuid
from typing import NamedTuple

from scip_fresh.inputs.target import Target
from scip_fresh.lsp.messages import Messages
from scip_fresh.lsp.open_workspace import OpenWorkspace
from scip_fresh.lsp.protocol import Notice
from scip_fresh.lsp.titles import folder_title, title_of
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import trust


class Question(NamedTuple):
    """A request for approval. Making one reads the disk, so the event loop makes none."""

    text: str
    what_runs: str
    workspace: str
    requests: list[trust.Request]
    """Exactly what the text shows. Whatever changes while the user reads it is not approved."""
    automatic: bool = False

    async def grant(self) -> None:
        """Records the user's yes."""
        await asyncio.to_thread(
            trust.grant, self.workspace, self.requests, automatic=self.automatic
        )


def questions_before_running(workspace: str, targets: list[Target]) -> dict[Target, Question]:
    """Returns a question for each target that may not run yet."""
    approved = trust.approvals(workspace)

    def question(request: trust.Request) -> Question:
        target, command = request.target, trust.describe(request)
        text = (
            f"Run this to build the index of {title_of(target, workspace)}?\n\n{command}\n\n"
            f"It comes from {sanitise(workspace)}, and writes {sanitise(target.path)}."
        )
        return Question(text, command, workspace, [request])

    requests = (trust.Request.of(workspace, target) for target in targets)
    return {each.target: question(each) for each in requests if not approved.cover(each)}


def question_before_automatic_runs(workspace: str, targets: list[Target]) -> Question:
    """Returns the question that approves these targets, for automatic runs too."""
    requests = [trust.Request.of(workspace, t) for t in targets if t.command or t.recipe]
    lines = [f"{title_of(each.target, workspace)}: {trust.describe(each)}" for each in requests]
    what_runs = lines or ["the built-in indexers"]
    text = "\n\n".join(
        [
            f"Let scip-fresh re-index {folder_title(workspace)} without asking?",
            "\n".join(what_runs),
            f"This will run in {sanitise(workspace)}. An indexer can run the project's own code.",
        ]
    )
    return Question(text, "; ".join(what_runs), workspace, requests, automatic=True)


def is_granted(question: Question) -> bool:
    """Returns whether all that a question asks for is approved already."""
    approved = trust.approvals(question.workspace)
    is_covered = all(map(approved.cover, question.requests))
    return is_covered and (approved.automatic or not question.automatic)


class Questions:
    """Puts questions to the user. Where the editor cannot ask, one waits as a code action."""

    def __init__(self, messages: Messages) -> None:
        self.lock = asyncio.Lock()
        """Held from deciding what to ask until it is answered, so nothing is asked twice."""
        self.waiting: dict[OpenWorkspace, tuple[str, Question]] = {}
        """The question that the editor could not ask, with the token that accepts it."""
        self._messages = messages

    async def ask(self, opened: OpenWorkspace, question: Question) -> bool:
        """Asks, records the approval if it is given, and says whether it was."""
        action = "Approve" if question.automatic else "Run and approve"
        answer = await self._messages.ask(question.text, action)
        if answer:
            await question.grant()
        elif answer is None:
            self.waiting[opened] = uuid.uuid4().hex, question
            message = (
                "Not approved. This editor cannot ask, so choose the code action "
                '"Approve and run" in any file, or use scip-fresh trust. '
            )
            self._messages.tell(Notice(severity="warning", message=message + question.text))
        else:
            self._messages.log(f"Not approved: {question.what_runs}")
        return bool(answer)

    async def accept(self, opened: OpenWorkspace, token: str) -> bool:
        """Approves the waiting question, if the token is its own, and says whether it was."""
        if opened not in self.waiting or self.waiting[opened][0] != token:
            return False
        await self.waiting.pop(opened)[1].grant()
        return True
