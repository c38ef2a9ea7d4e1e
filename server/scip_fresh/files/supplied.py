"""Tells the files that a repository supplies from those that its user installed in it.

Being ignored proves nothing by itself, since a checkout writes a tracked file over an ignored one.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from scip_fresh.files.digests import ABSENT, digest_bytes, digest_file, digest_set
from scip_fresh.files.git import Git, Unavailable
from scip_fresh.files.paths import is_outside, upwards
from scip_fresh.files.work_trees import work_tree_of
from scip_fresh.host.files import links_on_the_way, relative


class Repository:
    """The git work tree that holds a workspace or, without one, the workspace itself."""

    def __init__(self, workspace: str) -> None:
        self._workspace = workspace
        self._top = work_tree_of(workspace) or workspace

    def holds(self, path: str) -> bool:
        """Returns whether an absolute path, as it is spelled, lies in the repository."""
        return not is_outside(relative(path, self._top))

    def supplied(self, files: Iterable[str], folders: Iterable[str] = ()) -> dict[str, str]:
        """Returns a fingerprint of each supplied thing, by its workspace path.

        One of `files` is supplied if it is, or if a link on the way to it is. One of `folders` is
        supplied if git tracks anything in it. All are absolute paths.
        """
        routes = {file: self._route(file) for file in files}
        trees = [real for real in set(map(os.path.realpath, folders)) if self.holds(real)]
        steps = sorted({step for route in routes.values() for step in route})
        if not (steps or trees):
            return {}
        tracked, brought = self._ask_git(steps, trees)
        found = {
            relative(file, self._workspace): self._fingerprint(file)
            for file, route in routes.items()
            if not brought.isdisjoint(route)
        }
        for tree in trees:
            start = self._name(tree).lower() + "/"
            if inside := [path for path in tracked if path.lower().startswith(start)]:
                prints = ((p, self._fingerprint(os.path.join(self._top, p))) for p in inside)
                found[relative(tree, self._workspace) + "/"] = digest_set(prints)
        return found

    def _route(self, file: str) -> list[str]:
        """Returns the links and the file that a path leads through, as far as they lie in here."""
        steps = (*links_on_the_way(file), os.path.realpath(file))
        return [self._name(step) for step in steps if self.holds(step)]

    def _ask_git(self, steps: list[str], trees: list[str]) -> tuple[set[str], set[str]]:
        """Returns the tracked files at these paths, and which of the steps are supplied."""
        git = Git(self._top)
        answer = git.tracked_at([*steps, *map(self._name, trees)])
        ignored = git.ignored(steps) if steps else set()
        if isinstance(answer, Unavailable) or isinstance(ignored, Unavailable):
            return set(), set(steps)  # An unpacked archive, say, in which anything may have come.
        lowered = {path.lower() for path in answer}
        own = self._name(self._workspace)
        # A repository above, such as one of dotfiles, supplies no more than it tracks. If it
        # ignores the whole workspace, it knows nothing about it.
        unknown = own and git.ignored([own]) != set()
        near = {step for step in steps if own in upwards(step) and (unknown or step not in ignored)}
        return set(answer), near | {step for step in steps if step.lower() in lowered}

    def _name(self, path: str) -> str:
        return relative(path, self._top)

    def _fingerprint(self, file: str) -> str:
        """Covers where the path really leads, and the content there."""
        real, content = os.path.realpath(file), ABSENT
        with suppress(OSError):
            content = digest_file(real)
        return digest_bytes(os.fsencode(f"{real}\0{content}"))
