"""Re-indexes: takes each target's lock, and makes its index fresh by the cheapest means."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from scip_fresh.indexers.node.launch import order_of, with_threads
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target, in_build_order
from scip_fresh.inputs.target_scope import recipe_of_language
from scip_fresh.model.errors import UsageError, UserError
from scip_fresh.model.text import sanitise, some_of
from scip_fresh.model.verdicts import Fresh
from scip_fresh.reindex import kept, store, trust
from scip_fresh.reindex.build import Build
from scip_fresh.reindex.empty import build_empty
from scip_fresh.reindex.failures import recording_failure
from scip_fresh.reindex.handoff import hand_off
from scip_fresh.reindex.parallel import run_together, threads_for
from scip_fresh.reindex.replaced import recover
from scip_fresh.reindex.runner import Control, IndexerFailedError
from scip_fresh.reindex.shortcuts import Shortcuts
from scip_fresh.reindex.swap import swap_in
from scip_fresh.reindex.update.facts import CannotUpdateError
from scip_fresh.reindex.update.loan import Loan
from scip_fresh.reindex.update.warm import WarmIndexers
from scip_fresh.scip.audit.running import document_paths
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError
from scip_fresh.workspace.guard import guard
from scip_fresh.workspace.runs import Runs
from scip_fresh.workspace.workspace import Workspace


class Failure(NamedTuple):
    """Why one index was not rebuilt."""

    target: Target
    error: UserError


def reindex(
    workspace: Workspace,
    targets: Sequence[Target],
    control: Control,
    *,
    force: bool = False,
    warm: WarmIndexers | None = None,
) -> list[Failure]:
    """Re-indexes the targets that are not fresh. One failure does not stop the rest.

    An adapter stays loaded in `warm`. Without it, none outlives the call.
    """
    runs, indexers = Runs(workspace.path), warm or WarmIndexers(idle_seconds=0)
    errors: dict[Target, UserError] = {}

    def is_due(view: Workspace, target: Target) -> bool:
        unsettled = store.has_leftovers(view.path, target.path) or runs.last_failure(target.path)
        return force or bool(unsettled) or needs_work(view, target)

    def follows_another(target: Target) -> bool:
        return bool(target.inputs) and any(map(target.takes, targets))

    def work(view: Workspace, target: Target, control: Control) -> None:
        try:
            if follows_another(target):
                view.rescan()
            way = _Way(force, indexers, is_alone=len(due) == 1, stay_warm=bool(warm))
            if is_due(view, target) and (overtaken := _Reindex(view, target, control, way).run()):
                control.say(f"Running once more, because of {some_of(sorted(overtaken))}.")
                view.rescan()
                _Reindex(view, target, control, way._replace(force=False)).run()
        except UserError as error:
            errors[target] = error

    ordered = in_build_order([target for target in targets if target.ours])
    due = [target for target in ordered if follows_another(target) or is_due(workspace, target)]
    if len(due) == 1:
        work(workspace, due[0], control)
    elif due:
        run_together(workspace, due, control, work)
    return [Failure(target, errors[target]) for target in due if target in errors]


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


class _Way(NamedTuple):
    """How a re-index is to go about its work."""

    force: bool
    warm: WarmIndexers
    is_alone: bool
    """Whether no other index is being made beside this one."""
    stay_warm: bool
    """Whether the indexer of a full run is to stay for the next update."""


class _Reindex:
    """Makes one index fresh, by the cheapest means."""

    def __init__(self, workspace: Workspace, target: Target, control: Control, way: _Way) -> None:
        self._workspace = workspace
        self._tree = workspace.tree
        self._target = target
        self._control = control
        self._way = way
        # Runs side by side must not queue for the two warm places, nor take each other's cores.
        # An automatic full run has a low priority, which a warm process could not get back.
        self._is_foremost = way.is_alone and not control.low_priority
        self._overtaken: set[str] = set()
        self._waited = False

    def run(self) -> set[str]:
        """Returns the inputs that changed during a full run, and that it left for an update."""
        workspace, target = self._workspace.path, self._target
        guard(workspace, target)
        with (
            store.exclusive(workspace, target.path, self._wait) as scratch,
            recording_failure(workspace, scratch, target.path),
        ):
            recover(workspace, scratch, target, self._control.say)
            if self._index_changed():
                self._workspace.rescan()
            if (self._way.force and not self._waited) or needs_work(self._workspace, target):
                self._make(self._buildable(scratch), scratch)
        return self._overtaken

    def _make(self, target: Target, scratch: str, *, may_retry: bool = True) -> None:
        tree, control = self._tree, self._control
        known = self._workspace.stamp_folder.latest().get(target.path)
        # A command may find sources that we do not know of, so it gets its chance first.
        if not target.command and self._leave_empty(target, scratch, known):
            return None
        trust.require(tree.workspace, target, control.consent)  # Planning starts programs too.
        build = self._plan(target, scratch)
        caveat = ""
        if not (self._way.force or target.lies_outside):
            loan = self._loan_for(target, build)
            shortcuts = Shortcuts(self._workspace, target, build, loan, control)
            if result := shortcuts.restore():
                return self._finish(target, scratch, result, build.output, keep=False)
            try:
                if result := shortcuts.update():
                    return self._finish(target, scratch, result, build.output, keep=True)
            except CannotUpdateError as error:
                self._workspace.rescan()
                given, build = build.sources, self._plan(target, scratch)
                if may_retry and given != build.sources:  # Files came or went under the adapter.
                    return self._make(target, scratch, may_retry=False)
                caveat = f"built in full after an update failed: {error}"
                control.say(f"The update of {sanitise(target.name)} failed: {error}.")
        try:
            result = self._run_in_full(target, build, known)
        except IndexerFailedError:
            if target.command and self._leave_empty(target, scratch, known):
                return None
            raise
        result = result.model_copy(update={"caveat": result.caveat or caveat})
        return self._finish(target, scratch, result, build.output, keep=not target.lies_outside)

    def _plan(self, target: Target, scratch: str) -> Build:
        build = Build(self._tree, target, scratch)
        if self._is_foremost and build.launch.fallback:
            build.launch = with_threads(build.launch, threads_for(self._tree, target))
        return build

    def _leave_empty(self, target: Target, scratch: str, known: Stamp | None) -> bool:
        """Swaps in an empty index if the project's last source has gone. Says whether it did."""
        empty, say = os.path.join(scratch, "empty"), self._control.say
        if result := build_empty(self._tree, target, known, empty):
            say(f"No source is left for {sanitise(target.name)}, so its index is empty.")
            swap_in(self._workspace, target, scratch, result, empty, say)
        return result is not None

    def _run_in_full(self, target: Target, build: Build, known: Stamp | None) -> Stamp:
        self._control.say(f"Indexing {sanitise(target.name)}.")
        stays = self._is_foremost and self._way.stay_warm
        loan = self._loan_for(target, build) if stays else None
        documents = known.documents if known else {}
        stamp = build.run(self._control, documents, loan.run_in_full if loan else None)
        if loan:
            loan.note_full_run(stamp)
        self._overtaken = build.overtaken
        return stamp

    def _loan_for(self, target: Target, build: Build) -> Loan | None:
        order, warm = order_of(build.launch), self._way.warm
        return order and Loan(self._tree.workspace, target, build, order, self._control, warm)

    def _finish(self, target: Target, scratch: str, stamp: Stamp, built: str, keep: bool) -> None:
        if keep:
            with ThreadPoolExecutor() as meanwhile:
                flushing = meanwhile.submit(store.flush, built)
                kept.keep(self._tree.workspace, scratch, stamp, built, self._tree.head.branch)
            flushing.result()  # A disk reports a failed write only once.
        self._control.check_cancelled()
        swap_in(self._workspace, target, scratch, stamp, built, self._control.say)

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
