"""Lists the files that git does not ignore, in submodules and nested repositories too."""

import os
from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from scip_fresh.files.git import Git, Unavailable
from scip_fresh.files.ignores import Ignores
from scip_fresh.files.paths import join, parent, under, upwards
from scip_fresh.files.work_trees import is_linked_work_tree
from scip_fresh.host.files import as_git_spells
from scip_fresh.host.spelling import as_disk_spells


class Walk(NamedTuple):
    """What lies in and below some folders, leaving out ignored folders."""

    folders: list[str]
    files: list[str]
    """Ignored files are among these. Without `with_files`, these are only the links."""


class Listing:
    """The files of a workspace at one moment, and those that were seen to arrive since.

    A listed file need not exist: it may be deleted, or left out of a sparse checkout.
    """

    def __init__(self, workspace: str, *, below_top: bool) -> None:
        self._workspace = workspace
        self.ignores = Ignores(workspace)
        self.files: set[str] = set()
        self.possible_links: list[str] = []
        """The listed files that git does not know to be regular."""
        self._ordered: list[str] = []
        self._outside: dict[str, list[str]] = {}
        self._record(as_disk_spells(workspace, self._list("", may_be_ignored=below_top)))

    def copy(self) -> "Listing":
        """Returns a listing that starts out as this one."""
        twin = copy(self)
        vars(twin).update({name: copy(part) for name, part in vars(self).items()})
        twin.ignores = Ignores(self._workspace)
        twin.ignores.uses_git = self.ignores.uses_git.copy()
        twin.ignores.work_trees = self.ignores.work_trees.copy()
        return twin

    def under(self, folder: str) -> list[str]:
        """Returns the listed files below a folder, which may lie outside the workspace."""
        if folder.startswith(".."):
            if folder not in self._outside:
                self._outside[folder] = self._list(folder, may_be_ignored=True)
                self.files.update(self._outside[folder])
            return self._outside[folder]
        if not folder:
            return self._ordered
        self._ordered.sort()
        return under(self._ordered, folder)

    def admit(self, paths: Iterable[str]) -> None:
        """Lists those of these new files that are not ignored."""
        spelled = as_disk_spells(self._workspace, list(paths))
        self._record(self.ignores.kept(path for path in spelled if path not in self.files))

    def walk(self, folders: Iterable[str], *, with_files: bool = True) -> Walk:
        """Walks down from folders that are not ignored, asking about one level at a time."""
        found = Walk([], [])
        level = list(folders)
        while level:
            found.folders.extend(level)
            below = [sub for folder in level for sub in self._scan(folder, found, with_files)]
            level = self.ignores.kept(below)
        return found

    def _scan(self, folder: str, found: Walk, with_files: bool) -> list[str]:
        """Adds a folder's files to `found` and returns its subfolders."""
        subfolders: list[str] = []
        files: list[str] = []
        prefix = f"{folder}/" if folder else ""
        try:
            with os.scandir(os.path.join(self._workspace, folder)) as entries:
                for entry in entries:
                    if entry.name == ".git":
                        if self._is_other_checkout(folder):
                            return []
                        self.ignores.uses_git.setdefault(folder, True)
                    elif entry.is_dir(follow_symlinks=False):
                        subfolders.append(prefix + as_git_spells(entry.name))
                    elif with_files or entry.is_symlink():
                        files.append(prefix + as_git_spells(entry.name))
        except OSError:
            return []
        found.files.extend(files)
        return subfolders

    def _is_other_checkout(self, folder: str) -> bool:
        """Returns whether a folder below the top of a listed tree is a linked work tree."""
        place = os.path.join(self._workspace, folder)
        if folder in self.ignores.uses_git or not is_linked_work_tree(place):
            return False
        self.ignores.work_trees.add(folder)
        return True

    def _own_untracked(self, folder: str, untracked: list[str]) -> list[str]:
        """Git lists a linked work tree as a folder or, if it cannot open that, file by file."""
        holders = {above for holder in set(map(parent, untracked)) for above in upwards(holder)}
        others = tuple(f"{h}/" for h in holders if h and self._is_other_checkout(join(folder, h)))
        return [path for path in untracked if not path.startswith(others)] if others else untracked

    def _record(self, paths: list[str]) -> None:
        self._ordered += paths
        self.files.update(paths)

    def _list(self, folder: str, *, may_be_ignored: bool = False) -> list[str]:
        git = Git(os.path.join(self._workspace, folder))
        # A repository above that ignores this whole folder knows nothing about it.
        foreign = may_be_ignored and git.ignored(["."]) != set()
        answer = Unavailable("") if foreign else git.files()
        self.ignores.uses_git[folder] = not isinstance(answer, Unavailable)
        if isinstance(answer, Unavailable):
            return self._list_by_walking(folder)
        prefix = f"{folder}/" if folder else ""
        untracked = self._own_untracked(folder, answer.untracked)
        files = answer.tracked + untracked
        self.possible_links += [prefix + path for path in answer.links + untracked]
        nested = {path[:-1] for path in untracked if path[-1] == "/"}
        nested.update(answer.submodules)
        if nested or prefix:
            files = [prefix + path for path in files if path.rstrip("/") not in nested]
        for path in sorted(nested):
            place = os.path.join(git.folder, path)
            if self._is_other_checkout(prefix + path):
                continue  # `git add` has taken it for a submodule.
            if os.path.lexists(f"{place}/.git") and not os.path.islink(place):
                files += self._list(prefix + path)
            else:
                files += self._list_by_walking(prefix + path)
        return files

    def _list_by_walking(self, folder: str) -> list[str]:
        files = self.ignores.kept(self.walk([folder]).files)
        self.possible_links += files
        return files
