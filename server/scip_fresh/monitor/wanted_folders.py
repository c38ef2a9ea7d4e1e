"""Works out which folders hold anything that a verdict rests on."""

import os
import re
from collections.abc import Iterator

from scip_fresh.files.digests import package_folders
from scip_fresh.files.git import Git, Unavailable
from scip_fresh.files.paths import is_outside, parent, upwards, with_ancestors
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.model.names import SLICES, STAMPS
from scip_fresh.workspace.runs import FAILURES, WORK
from scip_fresh.workspace.workspace import Workspace


def listed_trees(workspace: Workspace) -> list[str]:
    """Returns the trees whose files are listed: the workspace, and projects beyond it."""
    bases = {base for judge in workspace.judges if judge.scope for base in judge.scope.roles.bases}
    return ["", *filter(is_outside, bases)]


def evidence_folders(workspace: Workspace, tracked_ignored: list[str]) -> set[str]:
    """Returns the folders that matter even if git ignores them, and the folders that lead there.

    They need not exist: their parents are watched for their arrival.
    """
    tree = workspace.tree
    folders = {STAMPS, SLICES, FAILURES, WORK, *workspace.plan.places}
    for judge in workspace.judges:
        folders.add(parent(judge.target.path))
        folders.update(map(parent, judge.evidence_files()))
        folders |= judge.evidence_folders()
        if judge.scope:
            folders.update(map(parent, filter(judge.scope.role, tracked_ignored)))
            folders |= judge.scope.folders() | judge.scope.environments
            folders.update(
                relative(packages, tree.workspace)
                for environment in judge.scope.environments
                for packages in package_folders(tree.absolute(environment))
            )
    for check in workspace.checks:
        folders.update(
            parent(re.split(r"[*?\[]", line.lstrip("/"))[0]) for line in check.watch.lines
        )
    # The folders above the repository, such as a home folder, are busy with other things.
    return {f for f in with_ancestors(folders) if not (is_outside(f) and _is_above(f, tree))}


def _is_above(folder: str, tree: Tree) -> bool:
    place = os.path.join(tree.absolute(folder), "")
    return len(place) <= len(tree.absolute(tree.top)) and tree.workspace.startswith(place)


def ignore_files(tree: Tree) -> list[str]:
    """Returns the real paths of the files that hold ignore rules, apart from each `.gitignore`."""
    repositories = [folder for folder, asked in tree.listing.ignores.uses_git.items() if asked]
    return [path for folder in repositories for path in Git(tree.absolute(folder)).ignore_files()]


class GitFolders:
    """Where git keeps HEAD, the refs and its own ignore rules."""

    def __init__(self, tree: Tree) -> None:
        answers = tree.git.own_folder(), tree.git.common_folder()
        self._folders = [answer for answer in answers if not isinstance(answer, Unavailable)]

    def on(self, branch: str | None) -> Iterator[str]:
        """Yields absolute folders. A commit on a branch leaves `HEAD` itself alone."""
        for folder in self._folders:
            for name in (
                "",
                "info",
                "reftable",
                *upwards(parent(f"refs/heads/{branch or 'HEAD'}")),
            ):
                yield os.path.normpath(os.path.join(folder, name))
