"""Re-indexes and stamps: chooses the targets, takes their locks, and swaps the results in."""

import os
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from scip_fresh.inputs.comparison import Comparison, Record
from scip_fresh.inputs.stamp_folder import StampFolder
from scip_fresh.inputs.stamps import Stamp, kept_entry, stamp_path
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import recipe_of_language, scope_of
from scip_fresh.model.errors import CancelledError, UsageError, UserError
from scip_fresh.model.names import CACHE, STAMPS
from scip_fresh.model.text import sanitise
from scip_fresh.model.verdicts import Fresh
from scip_fresh.reindex import kept, store
from scip_fresh.reindex.adopt import adopt
from scip_fresh.reindex.build import Build
from scip_fresh.reindex.git_exclude import exclude_from_git
from scip_fresh.reindex.handoff import hand_off
from scip_fresh.reindex.runner import Control
from scip_fresh.reindex.slice_file import update_slice
from scip_fresh.scip.audit.running import document_paths
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError
from scip_fresh.workspace.guard import guard
from scip_fresh.workspace.judges.stamped import StampedJudge
from scip_fresh.workspace.workspace import Workspace


class Failure(NamedTuple):
    """Why one index was not rebuilt."""

    target: Target
    error: UserError


def reindex(
    workspace: Workspace, targets: Sequence[Target], control: Control, *, force: bool = False
) -> list[Failure]:
    """Re-indexes the targets that are not fresh. One failure does not stop the rest."""
    failures = []
    for target in _in_order(targets):
        try:
            if any(map(target.takes, targets)):
                workspace.rescan()
            if (
                force
                or store.has_leftovers(workspace.path, target.path)
                or needs_work(workspace, target)
            ):
                _Reindex(workspace, target, control, force).run()
        except UserError as error:
            failures.append(Failure(target, error))
            if isinstance(error, CancelledError):
                break
    return failures


def outdated(workspace: Workspace, targets: Sequence[Target]) -> list[Target]:
    """Returns the targets that are not fresh, and those that are built from them."""
    found: list[Target] = []
    for target in _in_order(targets):
        if needs_work(workspace, target) or any(map(target.takes, found)):
            found.append(target)
    return found


def _in_order(targets: Sequence[Target]) -> Sequence[Target]:
    """Puts each target after those that it is built from."""
    graph = {target: list(filter(target.takes, targets)) for target in targets}
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError:
        return targets


def needs_work(workspace: Workspace, target: Target) -> bool:
    """Returns whether the target was anything but fresh at the last look."""
    judge = workspace.judge_of(target)
    if judge and judge.audit and target.has_slice:
        workspace.work()
    return not (judge and isinstance(judge.judge().freshness, Fresh))


def stamp(workspace: Workspace, target: Target, revision: str | None, *, force: bool) -> str:
    """Adopts an existing index and says so. Raises StampRefusedError if the audit objects."""
    tree = workspace.tree
    adoption = adopt(tree, target, revision, force=force)
    with store.exclusive(tree.workspace, target.path, lambda: None) as scratch:
        store.install(tree.workspace, scratch, adoption.stamp, None)
    origin = f"commit {str(adoption.stamp.commit)[:12]}" if revision else "the files as they are"
    said = f"Stamped {sanitise(target.path)} as built from {origin}."
    if target.kind == "scip":
        said += (
            f" Sources with no document: {adoption.undocumented:,} of {adoption.stamp.sources:,}."
        )
    return said


def forget(workspace: Workspace, target: Target) -> None:
    """Drops an index's stamps and kept copies, and leaves the index itself."""
    with store.exclusive(workspace.path, target.path, lambda: None):
        for folder in (STAMPS, CACHE):
            store.forget(workspace.path, folder, target.path)


class _Reindex:
    """Makes one index fresh, by the cheapest means."""

    def __init__(self, workspace: Workspace, target: Target, control: Control, force: bool) -> None:
        self._workspace = workspace
        self._tree = workspace.tree
        self._target = target
        self._control = control
        self._force = force
        self._waited = False

    def run(self) -> None:
        tree, workspace = self._tree, self._workspace
        guard(tree.workspace, self._target)
        if not os.path.isdir(tree.absolute(self._target.root)):
            root = sanitise(self._target.root)
            raise UsageError(f'root "{root}" is not a folder. Correct it in the configuration.')
        with store.exclusive(tree.workspace, self._target.path, self._wait) as scratch:
            if self._index_changed():
                workspace.rescan()
            if (self._waited or not self._force) and not needs_work(workspace, self._target):
                return
            target = self._buildable(scratch)
            known = workspace.stamp_folder.latest().get(target.path)
            foreign = not workspace.stamp_folder.of_bytes(target.path, tree.digests.of(target.path))
            build = Build(tree, target, scratch)
            copy = kept.keep_foreign(tree.workspace, scratch, target.path) if foreign else None
            result = None if self._force else self._restore(target, build, known)
            if result is None:
                self._control.say(f"Indexing {sanitise(target.name)}.")
                result = build.run(self._control, known.documents if known else {})
                kept.keep(tree.workspace, scratch, result, build.output)
            self._control.check_cancelled()
            self._install(target, scratch, result, build.output)
            if copy:
                self._control.say(f"The file that was at {sanitise(target.path)} is now {copy}.")

    def _wait(self) -> None:
        self._control.check_cancelled()
        if not self._waited:
            self._control.say(f"Waiting for another re-index of {sanitise(self._target.name)}.")
        self._waited = True

    def _index_changed(self) -> bool:
        """Returns whether another process may have re-indexed the index since the last look."""
        judge = self._workspace.judge_of(self._target)
        self._tree.digests.refresh([self._target.path])
        now = self._tree.digests.of(self._target.path)
        return self._waited or now != (judge.index_digest if judge else "")

    def _buildable(self, scratch: str) -> Target:
        """Returns the target with a way to build it, or raises why there is none."""
        target, path = self._target, self._tree.absolute(self._target.path)
        ours = target.path.endswith(".scip") or self._workspace.stamp_folder.knows(target.path)
        documents: dict[str, str] = {}
        if target.kind == "scip" and not (ours and (target.recipe or target.command)):
            try:
                documents = document_paths(IndexFile(path), target.root)
            except UnreadableIndexError as error:
                if not ours and os.path.isfile(path) and os.path.getsize(path):
                    raise UsageError(
                        f'path "{sanitise(target.path)}" names a file that is not a SCIP index. '
                        "Choose another path, or delete the file if it may be overwritten."
                    ) from error
        if target.recipe or target.command:
            return target
        # An unknown tool's index is replaced only by one for the same language.
        recipe = recipe_of_language(documents)
        if recipe and (target.root, recipe) in self._workspace.plan.projects:
            return target._replace(recipe=recipe)
        raise hand_off(self._tree, target, scratch)

    def _restore(self, target: Target, build: Build, known: Stamp | None) -> Stamp | None:
        def holds(candidate: Stamp) -> bool:
            if candidate.indexer != build.indexer or not target.is_built_as(candidate):
                return False
            # The ignored sources that a later build found must not be missing from this one.
            beside = (*candidate.extent.beside, *(known.extent.beside if known else ()))
            stored = candidate.extent.model_copy(update={"beside": beside})
            now = Comparison(scope_of(self._tree, target, stored), Record.of(candidate))
            return not (now.changes or now.unreadable or now.is_blind())

        judge = self._workspace.judge_of(target)
        likely = None
        if isinstance(judge, StampedJudge):
            likely = kept_entry(judge.stamp, judge.comparison.inputs_digest)
        restored = kept.restore(self._tree.workspace, target.path, likely, holds, build.output)
        if restored is None:
            return None
        self._control.say(f"Restored {sanitise(target.name)} from the kept indexes.")
        return restored.model_copy(
            update={"commit": self._tree.commit, "configured": target.configured}
        )

    def _install(self, target: Target, scratch: str, result: Stamp, built: str) -> None:
        tree = self._tree
        guard(tree.workspace, target)  # The indexer, or a checkout, may have put a link in the way.
        tree.digests.refresh([target.path])
        on_disk = tree.digests.of(target.path)
        tree.digests.refresh([stamp_path(target.path, on_disk)])
        stamp_folder = StampFolder(tree.workspace, tree.digests.of, self._workspace.stamp_folder)
        same_bytes = on_disk == result.index_digest
        old = stamp_folder.of_bytes(target.path, on_disk)
        if same_bytes and isinstance(old, Stamp) and _says_the_same(old, result):
            result = old
        else:
            os.makedirs(os.path.dirname(tree.absolute(target.path)), exist_ok=True)
            if target.kind == "scip" and exclude_from_git(tree.absolute(target.path)):
                self._control.say(f"Listed {sanitise(target.path)} in .git/info/exclude.")
            store.install(tree.workspace, scratch, result, None if same_bytes else built)
        if target.has_slice:
            update_slice(tree.workspace, scratch, result)


def _says_the_same(old: Stamp, new: Stamp) -> bool:
    return old == new.model_copy(update={"indexed_at": old.indexed_at, "commit": old.commit})
