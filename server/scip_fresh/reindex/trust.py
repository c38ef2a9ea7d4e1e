"""Keeps, outside the workspace, what the user has approved editors to run in it."""

import json
import os
import shlex
import tempfile
from collections.abc import Iterable

from platformdirs import user_data_dir
from pydantic import ValidationError

from scip_fresh.files.digests import digest_bytes
from scip_fresh.files.reading import read_file
from scip_fresh.inputs.target import Target
from scip_fresh.model.text import sanitise
from scip_fresh.model.verdicts import Frozen
from scip_fresh.reindex import store

FORMAT = 1


class _Command(Frozen):
    root: str
    command: tuple[str, ...]


class Approvals(Frozen):
    """What is approved in one workspace."""

    format: int = FORMAT
    workspace: str
    automatic: bool = False
    """Whether indexers may start here without being asked for."""
    commands: dict[str, _Command] = {}  # noqa: RUF012 (pydantic copies it)
    """The approved command for each index's path."""

    def allow(self, target: Target) -> bool:
        """Returns whether the target's command, if it has one, is approved as it stands."""
        return not target.command or self.commands.get(target.path) == _command_of(target)


def approvals(workspace: str) -> Approvals:
    """Returns what is approved. A file that cannot be used approves nothing."""
    try:
        found = Approvals.model_validate(json.loads(read_file(_path(workspace))))
    except (OSError, ValueError, ValidationError):
        return Approvals(workspace=workspace)
    return (
        found
        if (found.format, found.workspace) == (FORMAT, workspace)
        else Approvals(workspace=workspace)
    )


def approve(workspace: str, targets: Iterable[Target], *, automatic: bool = False) -> None:
    """Approves these targets' commands and, if asked, automatic runs."""
    old = approvals(workspace)
    commands = old.commands | {t.path: _command_of(t) for t in targets if t.command}
    new = Approvals(workspace=workspace, automatic=automatic or old.automatic, commands=commands)
    path = _path(workspace)
    with store.writing(path):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=os.path.dirname(path)) as scratch:
            store.write(scratch, path, json.dumps(new.model_dump(), indent=2).encode())


def revoke(workspace: str) -> None:
    """Withdraws every approval for the workspace."""
    with store.writing(_path(workspace)):
        store.remove(_path(workspace))


def show_command(target: Target) -> str:
    """Spells a command out in full. What sanitising would hide appears as an escape instead."""
    spelled = "".join(
        character if sanitise(character) == character else ascii(character)[1:-1]
        for character in shlex.join(target.command)
    )
    # Some editors turn `[text](address)` into a link. The empty quotes mean nothing to a shell.
    place = f" (in {sanitise(target.root)})" if target.root else ""
    return spelled.replace("](", "]''(") + place


def show_commands(targets: Iterable[Target]) -> list[str]:
    """Lists all that approving a workspace lets run."""
    commands = [f"{sanitise(t.name)}: {show_command(t)}" for t in targets if t.command]
    return [*commands, "the built-in indexers, which run the project's own code"]


def _command_of(target: Target) -> _Command:
    return _Command(root=target.root, command=target.command)


def _path(workspace: str) -> str:
    folder = user_data_dir("scip-fresh", appauthor=False)
    return os.path.join(folder, "trust", f"{digest_bytes(os.fsencode(workspace))}.json")
