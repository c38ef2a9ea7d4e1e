"""Says which paths are ignored, by asking git or, where git cannot answer, by its files' rules."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from scip_fresh.files.git import Git, Unavailable
from scip_fresh.files.paths import is_outside, join, parent, upwards
from scip_fresh.files.patterns import gitignore_spec
from scip_fresh.files.reading import read_file
from scip_fresh.model.names import STATE

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_LISTED = (".git", STATE)
# Without git, a project seldom has rules that keep these out.
_TOOL_FOLDERS = ("node_modules", "__pycache__", ".hg", ".svn", ".jj")
_TOOL_FOLDER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")


class Ignores:
    """The ignore rules of a workspace and of the repositories nested in it."""

    def __init__(self, workspace: str) -> None:
        self._workspace = workspace
        self.uses_git: dict[str, bool] = {}
        """For each folder that has rules of its own, whether git answers for it."""
        self.work_trees: set[str] = set()
        """The linked work trees that were found inside. Nothing in them is part of the checkout."""
        self._specs: dict[str, GitIgnoreSpec | None] = {}

    def kept(self, paths: Iterable[str]) -> list[str]:
        """Returns the paths that are not ignored."""
        groups: dict[str | None, list[str]] = defaultdict(list)
        owners: dict[str, str | None] = {}
        for path in paths:
            folder, _, name = path.rpartition("/")
            if name not in _NEVER_LISTED:
                if folder not in owners:
                    owners[folder] = self._owner(folder)
                groups[owners[folder]].append(path)
        return [
            path
            for owner, group in groups.items()
            if owner is not None
            for path in self._kept_in(owner, group)
        ]

    def _owner(self, folder: str) -> str | None:
        if any(part in _NEVER_LISTED for part in folder.split("/")):
            return None
        while folder not in self.uses_git:
            above = parent(folder)
            if (
                folder in self.work_trees
                or above == folder
                or is_outside(above) != is_outside(folder)
            ):
                return None
            folder = above
        return folder

    def _kept_in(self, owner: str, paths: list[str]) -> list[str]:
        start = len(owner) + 1 if owner else 0
        if self.uses_git[owner]:
            ignored = Git(os.path.join(self._workspace, owner)).ignored([p[start:] for p in paths])
            if not isinstance(ignored, Unavailable):
                return [path for path in paths if path[start:] not in ignored]
        return [path for path in paths if not self._matches_rules(owner, path[start:])]

    def _matches_rules(self, owner: str, path: str) -> bool:
        absolute = os.path.join(self._workspace, owner, path)
        is_folder = os.path.isdir(absolute)
        if any(part in _TOOL_FOLDERS for part in path.split("/")) or (
            is_folder and any(os.path.exists(f"{absolute}/{mark}") for mark in _TOOL_FOLDER_MARKS)
        ):
            return True
        for folder in upwards(parent(path)):
            if spec := self._spec(join(owner, folder)):
                below = path[len(folder) :].lstrip("/") + "/" * is_folder
                if (verdict := spec.check_file(below).include) is not None:
                    return verdict
        return False

    def _spec(self, folder: str) -> "GitIgnoreSpec | None":
        if folder not in self._specs:
            lines: list[str] = []
            for name in (".git/info/exclude", ".gitignore"):
                with suppress(OSError):
                    content = read_file(os.path.join(self._workspace, folder, name))
                    lines += content.decode("utf-8-sig", "surrogateescape").splitlines()
            self._specs[folder] = None
            with suppress(ValueError):
                self._specs[folder] = gitignore_spec(tuple(lines)) if lines else None
        return self._specs[folder]
