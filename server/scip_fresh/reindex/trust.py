"""Keeps, outside the workspace, what the user has approved editors and hooks to run in it."""

import json
import os
import shlex
import tempfile
from collections.abc import Iterable
from typing import Literal, NamedTuple

from platformdirs import user_data_dir

from scip_fresh.files.digests import digest_bytes
from scip_fresh.files.reading import read_file
from scip_fresh.host.files import relative
from scip_fresh.indexers.started_programs import named_programs, supplied_programs
from scip_fresh.inputs.target import Target
from scip_fresh.model.errors import NotApprovedError
from scip_fresh.model.plain import Plain, from_json, to_json
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store
from scip_fresh.workspace.discovery import Plan, targets_for

Consent = Literal["typed", "asked", "unasked"]
"""How a re-index came about: typed in a terminal, asked for in an editor, or neither."""

_VERSIONS_KEPT = 20
_PROGRAMS_SHOWN = 10


class Request(NamedTuple):
    """What building one index would run, as it stood when this was made."""

    target: Target
    programs: dict[str, str]
    """The fingerprint of each program that the repository supplies."""

    @classmethod
    def of(cls, workspace: str, target: Target) -> "Request":
        """Looks at what would run now. What is shown and then approved must be one request."""
        return cls(target, supplied_programs(target.recipe, target.command, workspace, target.root))


class _Command(Plain):
    root: str
    command: tuple[str, ...]
    bound: bool = False
    """Whether the programs that it names were recorded. Format 1 did not record them."""


class Approvals(Plain):
    """What is approved in one workspace."""

    format: Literal[1, 2] = 2
    workspace: str
    automatic: bool = False
    """Whether indexers may start here without being asked for."""
    commands: dict[str, _Command] = {}  # noqa: RUF012 (msgspec copies it)
    """The approved command for each index's path."""
    programs: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    """The approved fingerprints of each supplied program. Each branch may have its own."""

    def allow(self, target: Target) -> bool:
        """Returns whether all that the target would run now is approved, or needs no approval."""
        return self.cover(Request.of(self.workspace, target))

    def cover(self, request: Request) -> bool:
        """Returns whether all that the request holds is approved."""
        target = request.target
        waiting = {p for p, now in request.programs.items() if now not in self.programs.get(p, ())}
        if target.command:
            known = self.commands.get(target.path)
            if not known or (known.root, known.command) != (target.root, target.command):
                return False
            if not known.bound:
                named = named_programs(target.command, os.path.join(self.workspace, target.root))
                waiting -= {relative(path, self.workspace) for path in named}
        return not waiting


def approvals(workspace: str) -> Approvals:
    """Returns what is approved. A file that cannot be used approves nothing."""
    try:
        found = from_json(Approvals, json.loads(read_file(approvals_path(workspace))))
    except (OSError, ValueError):
        return Approvals(workspace=workspace)
    return found if found.workspace == workspace else Approvals(workspace=workspace)


def require(workspace: str, target: Target, consent: Consent) -> None:
    """Raises NotApprovedError unless the target may run now. Call it just before each start.

    A checkout can change what would run at any moment, even between two runs of one re-index.
    """
    if consent == "typed":
        return
    approved, request = approvals(workspace), Request.of(workspace, target)
    if not approved.cover(request):
        raise NotApprovedError(
            f"This is not approved, so it did not run: {describe(request)}", "trust"
        )
    if consent == "unasked" and not approved.automatic:
        raise NotApprovedError("Indexers are not approved to run here by themselves.", "trust")
    if target.command and not approved.commands[target.path].bound:
        grant(workspace, [request])


def requests_in(workspace: str, plan: Plan) -> list[Request]:
    """Returns all that approving a whole workspace lets run."""
    targets = [*(t for t in plan.targets if t.ours), *targets_for(plan.unindexed, plan.targets)]
    return [Request.of(workspace, target) for target in targets]


def grant(workspace: str, requests: Iterable[Request], *, automatic: bool = False) -> None:
    """Approves these requests and, if asked, runs that nobody asks for."""
    old = approvals(workspace)
    commands, programs = dict(old.commands), dict(old.programs)
    for target, supplied in requests:
        if target.command:
            commands[target.path] = _Command(root=target.root, command=target.command, bound=True)
        for path, now in supplied.items():
            programs[path] = tuple(dict.fromkeys((now, *programs.get(path, ()))))[:_VERSIONS_KEPT]
    new = Approvals(
        workspace=workspace,
        automatic=automatic or old.automatic,
        commands=commands,
        programs=programs,
    )
    path = approvals_path(workspace)
    with store.writing(path):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as scratch:
            store.write(scratch, path, to_json(new, indent=2).encode())


def revoke(workspace: str) -> None:
    """Withdraws every approval for the workspace."""
    with store.writing(approvals_path(workspace)):
        store.remove(approvals_path(workspace))


def describe(request: Request) -> str:
    """Spells out a command in full, and names the programs that the repository supplies."""
    target, programs = request.target, sorted(request.programs)
    text = _spelled(target.command or (target.recipe.command[:1] if target.recipe else ()))
    text += f" (in {sanitise(target.root)})" if target.root else ""
    if programs:
        names = ", ".join(_spelled([path]) for path in programs[:_PROGRAMS_SHOWN])
        more = len(programs) - _PROGRAMS_SHOWN
        text += f", using the repository's own {names}" + f" and {more:,} more" * (more > 0)
    return text


def describe_all(requests: Iterable[Request]) -> list[str]:
    """Lists all that approving a workspace lets run."""
    special = (each for each in requests if each.target.command or each.programs)
    lines = [f"{sanitise(each.target.name)}: {describe(each)}" for each in special]
    return [*lines, "the built-in indexers, which may run the project's own code"]


def approvals_path(workspace: str) -> str:
    """Returns the file that holds a workspace's approvals."""
    folder = user_data_dir("scip-fresh", appauthor=False)
    return os.path.join(folder, "trust", f"{digest_bytes(os.fsencode(workspace))}.json")


def _spelled(words: Iterable[str]) -> str:
    """Quotes for a shell. What sanitising would hide appears as an escape instead."""
    spelled = "".join(
        character if sanitise(character) == character else ascii(character)[1:-1]
        for character in shlex.join(words)
    )
    # Some editors turn `[text](address)` into a link. The empty quotes mean nothing to a shell.
    return spelled.replace("](", "]''(")
