"""Re-indexes: takes each target's lock, and makes its index fresh by the cheapest means."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from scip_fresh.inputs.comparison import Comparison, Record
from scip_fresh.inputs.stamps import Stamp, kept_entry
from scip_fresh.inputs.target import Target, in_build_order
from scip_fresh.inputs.target_scope import recipe_of_language, scope_of
from scip_fresh.model.errors import CancelledError, UsageError, UserError
from scip_fresh.model.text import sanitise
from scip_fresh.model.verdicts import Fresh
from scip_fresh.reindex import kept, store, trust
from scip_fresh.reindex.build import Build
from scip_fresh.reindex.empty import build_empty
from scip_fresh.reindex.failures import recording_failure
from scip_fresh.reindex.handoff import hand_off
from scip_fresh.reindex.replaced import recover
from scip_fresh.reindex.runner import Control
from scip_fresh.reindex.swap import swap_in
from scip_fresh.scip.audit.running import document_paths
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError
from scip_fresh.workspace.guard import guard
from scip_fresh.workspace.judges.stamped import StampedJudge
from scip_fresh.workspace.runs import Runs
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
    runs = Runs(workspace.path)
    for target in in_build_order([target for target in targets if target.ours]):
        try:
            if target.inputs and any(map(target.takes, targets)):
                workspace.rescan()
            if (
                force
                or store.has_leftovers(workspace.path, target.path)
                or runs.last_failure(target.path)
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
    for target in in_build_order(targets):
        if needs_work(workspace, target) or any(map(target.takes, found)):
            found.append(target)
    return found


def needs_work(workspace: Workspace, target: Target) -> bool:
    """Returns whether the target was absent, or anything but fresh, at the last look."""
    judge = workspace.judge_of(target)
    if judge and judge.audit and target.has_slice:
        workspace.work()
    return not (judge and judge.index_digest and isinstance(judge.judge().freshness, Fresh))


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
        workspace, target = self._workspace.path, self._target
        guard(workspace, target)
        with (
            store.exclusive(workspace, target.path, self._wait) as scratch,
            recording_failure(workspace, scratch, target.path),
        ):
            recover(workspace, scratch, target, self._control.say)
            if self._index_changed():
                self._workspace.rescan()
            if (self._force and not self._waited) or needs_work(self._workspace, target):
                self._make(self._buildable(scratch), scratch)

    def _make(self, target: Target, scratch: str) -> None:
        tree, control = self._tree, self._control
        known = self._workspace.stamp_folder.latest().get(target.path)
        empty = os.path.join(scratch, "empty")
        if result := build_empty(tree, target, known, empty):
            control.say(f"No source is left for {sanitise(target.name)}, so its index is empty.")
            return swap_in(self._workspace, target, scratch, result, empty, control.say)
        trust.require(tree.workspace, target, control.consent)  # Planning starts programs too.
        build = Build(tree, target, scratch)
        may_restore = not (self._force or target.lies_outside)
        result = self._restore(target, build, known) if may_restore else None
        if result is None:
            control.say(f"Indexing {sanitise(target.name)}.")
            result = build.run(control, known.documents if known else {})
            if not target.lies_outside:
                kept.keep(tree.workspace, scratch, result, build.output)
        control.check_cancelled()
        return swap_in(self._workspace, target, scratch, result, build.output, control.say)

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
        if not os.path.isdir(self._tree.absolute(target.root)):
            root = sanitise(target.root)
            raise UsageError(f'root "{root}" is not a folder. Correct it in the configuration.')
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
            beside = (*candidate.scope.beside, *(known.scope.beside if known else ()))
            stored = candidate.scope.model_copy(update={"beside": beside})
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
