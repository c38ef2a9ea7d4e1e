"""Refuses a target whose paths would have a re-index write where it must not."""

import os

from scip_fresh.files.paths import is_outside, within
from scip_fresh.files.patterns import Patterns
from scip_fresh.host.files import relative
from scip_fresh.inputs.target import ANY_CONFIG, ANY_SOURCE, Target
from scip_fresh.model.errors import UsageError
from scip_fresh.model.names import CONFIG_FILE, STATE
from scip_fresh.model.text import sanitise

_RESERVED = (".git", STATE)
_PROJECT_FILES = (*ANY_SOURCE, *ANY_CONFIG, CONFIG_FILE, ".gitignore", ".gitattributes")


def guard(workspace: str, target: Target) -> None:
    """Raises UsageError unless the index is a file of its own, which a re-index may write."""
    inside(workspace, target.root, "root")
    shown = f'path "{sanitise(target.path)}"'
    if target.lies_outside and target.kind == "artifact":
        _guard_outside(workspace, target, shown)
        return
    real_path = inside(workspace, target.path, "path")
    if not real_path or os.path.isdir(os.path.join(workspace, real_path)):
        raise UsageError(f"{shown} is a folder. Name the one file that the command writes.")
    if any(part.lower() in _RESERVED for part in real_path.split("/")):
        raise UsageError(f"{shown} lies in a folder that git or scip-fresh owns. Choose another.")
    for path in {target.path, real_path}:
        if path.endswith(".scip"):
            continue
        if Patterns(_PROJECT_FILES).matches(path.rpartition("/")[2]):
            raise UsageError(
                f"{shown} names a source or configuration file, which a re-index would overwrite. "
                "Give the index a file of its own, such as index.scip."
            )
        own = within(target.root, path)
        if own and Patterns(target.inputs).matches(own):
            if not Patterns(target.exclude).matches(own):
                raise UsageError(
                    f"{shown} is one of its own inputs, which a re-index would overwrite. "
                    "Choose another path or, if the file is generated, list it under exclude."
                )


def _guard_outside(workspace: str, target: Target, shown: str) -> None:
    if not target.command or any("{output}" in argument for argument in target.command):
        raise UsageError(
            f"{shown} lies outside the workspace, where scip-fresh never writes. "
            "Give it a command that writes the file itself, without {output}."
        )
    if os.path.isdir(os.path.join(workspace, target.path)):
        raise UsageError(f"{shown} is a folder. Name the one file that the command writes.")


def inside(workspace: str, path: str, key: str) -> str:
    """Returns where `path` really leads. Raises UsageError if that is outside the workspace."""
    real = (
        ".."
        if "\0" in path
        else relative(os.path.realpath(os.path.join(workspace, path)), workspace)
    )
    if is_outside(path) or is_outside(real):
        raise UsageError(
            f'{key} "{sanitise(path)}" leads outside the workspace. '
            "Use a relative path, with no link, that stays inside it."
        )
    return real
