"""Spares a full run: restores an index of this very state, or updates one that is close to it."""

import os
import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import nsmallest
from itertools import chain, islice

from scip_fresh.files.digests import ABSENT, UNPROVEN, digest_file
from scip_fresh.files.paths import join
from scip_fresh.host.files import relative
from scip_fresh.host.uris import path_of, uri_of
from scip_fresh.inputs.comparison import Comparison, Record
from scip_fresh.inputs.guessed import with_coarse_inputs
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import scope_of
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import kept
from scip_fresh.reindex.build import Build
from scip_fresh.reindex.kept import Earlier
from scip_fresh.reindex.runner import Control
from scip_fresh.reindex.siblings import sibling_workspaces
from scip_fresh.reindex.update.facts import is_updatable
from scip_fresh.reindex.update.loan import Loan
from scip_fresh.reindex.update.packages import PackageUpdate
from scip_fresh.reindex.update.updater import Base, Edits, Updater
from scip_fresh.scip.reader import UnreadableIndexError, read_project_root
from scip_fresh.scip.splice import relocate
from scip_fresh.scip.wire import open_wire
from scip_fresh.workspace.judges.stamped import StampedJudge
from scip_fresh.workspace.workspace import Workspace

_FEW_EDITS = 16
"""With no more than these, looking for a closer index would cost more than it could save."""
_MOST_TRIED = 6
_MOST_STAMPS_READ = 48
_MOST_EDITED_SHARE = 0.75


class Shortcuts:
    """The ways to make one index without a full run. Each writes to the build's output."""

    def __init__(
        self,
        workspace: Workspace,
        target: Target,
        build: Build,
        loan: Loan | None,
        control: Control,
    ) -> None:
        self._tree = workspace.tree
        self._target = target
        self._build = build
        self._control = control
        self._loan = loan
        self._known = workspace.stamp_folder.latest().get(target.path)
        judge = workspace.judge_of(target)
        self._judge = judge if isinstance(judge, StampedJudge) else None

    def restore(self) -> Stamp | None:
        """Copies out an index of the files as they are, kept here or made in another worktree."""
        if self._judge and self._judge.judge().incomplete:
            return None  # Nothing has changed, so whoever asks wants the indexer to try again.
        for kept_one in self._restorable():
            stamp = with_coarse_inputs(self._tree, self._target, kept_one.stamp)
            earlier = kept_one._replace(stamp=stamp)
            if self._holds(earlier.stamp) and self._copy(earlier, self._build.output):
                return self._restored(earlier)
        return None

    def update(self) -> Stamp | None:
        """Updates the closest index that can be. Raises CannotUpdateError if that goes wrong."""
        if not self._loan:
            return self._update_packages()
        for base in self._bases():
            if not base.edits:
                break  # It could not be restored, so it is incomplete, and gets another try.
            if is_updatable(base.file, self._loan.order["maker"]):
                updater = Updater(self._tree, self._target, self._build, self._loan, self._control)
                return updater.run(base, self._edits_since)
        return None

    def _update_packages(self) -> Stamp | None:
        target, stamp = self._target, self._judge.stamp if self._judge else None
        home = target.recipe.part("update") if target.recipe and not target.command else None
        if not (home and stamp and not stamp.adopted and (edits := self._edits_since(stamp))):
            return None
        update = PackageUpdate(self._tree, target, self._build, home, self._control)
        return update.run(Base(stamp, self._tree.absolute(target.path), edits), self._edits_since)

    def _restorable(self) -> Iterator[Earlier]:
        yield from kept.kept_in(self._tree.workspace, self._target.path, self._edited_digests())
        if not (self._current and len(self._current.edits) <= _FEW_EDITS):
            yield from self._of_siblings

    def _restored(self, earlier: Earlier) -> Stamp:
        name, changes = sanitise(self._target.name), {}
        if earlier.workspace == self._tree.workspace:
            self._control.say(f"Restored {name} from the kept indexes.")
        else:
            self._control.say(f"Restored {name} from the worktree {sanitise(earlier.workspace)}.")
            changes = {"index_digest": digest_file(self._build.output)}
        here = {"commit": self._tree.commit, "configured": self._target.configured}
        return earlier.stamp.model_copy(update=here | changes)

    def _bases(self) -> Iterator[Base]:
        """Yields indexes that differ only in sources, the one with the fewest edits first."""
        current, copy = self._current, f"{self._build.output}.base"
        if current and len(current.edits) <= _FEW_EDITS and current.stamp.built != "adopted":
            yield current
        here = self._tree.workspace, self._target.path
        for earlier in self._closest(kept.in_place(*here), kept.kept_in(*here), self._of_siblings):
            edits = self._edits_since(earlier.stamp)
            # A full run does the same work as an update of most files, with less to prepare.
            most = max(_MOST_EDITED_SHARE * len(self._build.sources), _FEW_EDITS)
            if edits is not None and len(edits) <= most and self._copy(earlier, copy):
                yield Base(earlier.stamp, copy, edits)

    @cached_property
    def _current(self) -> Base | None:
        """The index that is in place, if only sources have changed since it was made."""
        judge = self._judge
        edits = self._edits_since(judge.stamp) if judge and self._loan else None
        if judge is None or edits is None:
            return None
        return Base(judge.stamp, self._tree.absolute(self._target.path), edits)

    @cached_property
    def _of_siblings(self) -> list[Earlier]:
        # An artifact may name its own folder anywhere, and nothing here could correct that.
        siblings = sibling_workspaces(self._tree) if self._target.kind == "scip" else []
        path = self._target.path
        in_use = (each for there in siblings for each in kept.in_place(there, path))
        older = (each for there in siblings for each in kept.kept_in(there, path))
        return self._closest(in_use, islice(older, _MOST_STAMPS_READ))

    def _closest(self, *groups: Iterable[Earlier]) -> list[Earlier]:
        candidates = (each for each in chain(*groups) if self._has_this_indexer(each.stamp))
        return nsmallest(_MOST_TRIED, candidates, key=lambda each: self._distance(each.stamp))

    def _edited_digests(self) -> list[str]:
        """Returns digests that the stamp of any index of this state must hold."""
        comparison = self._judge.comparison if self._judge else None
        now = comparison.now if comparison else {}
        documents = comparison.record.documents if comparison else {}
        return list(islice((now[p] for p in now if now[p] and p in documents), _FEW_EDITS))

    def _distance(self, stamp: Stamp) -> int:
        digest = self._tree.digests.of
        edited = sum(digest(path) != was for path, was in stamp.documents.items())
        return edited + len(self._sources.difference(stamp.documents, stamp.others))

    @cached_property
    def _sources(self) -> set[str]:
        return {join(self._target.root, source) for source in self._build.sources}

    def _has_this_indexer(self, stamp: Stamp) -> bool:
        # The documents of an adopted index say for themselves which indexer made them.
        same = stamp.indexer == self._build.indexer or stamp.built == "adopted"
        return same and self._target.is_built_as(stamp)

    def _holds(self, stamp: Stamp) -> bool:
        may_restore = self._build.may_restore(stamp, self._known) and self._target.is_built_as(
            stamp
        )
        if stamp.may_have_failed_by_chance or not (may_restore or self._has_this_indexer(stamp)):
            return False
        now = self._compare(stamp)
        return not (now.changes or now.unreadable or now.is_blind())

    def _edits_since(self, stamp: Stamp) -> Edits | None:
        """Returns the sources that have changed, or None if anything else has."""
        if not self._has_this_indexer(stamp):
            return None
        now = self._compare(stamp)
        given = stamp.observed.sources if stamp.observed else None
        undocumented = frozenset(given.undocumented if given else ())
        edits = {path: self._tree.digests.of(path) for path in now.changes}
        for path, change in now.changes.items():
            is_document = path in self._sources or path in stamp.documents or path in undocumented
            if change.role != "source" or not is_document or stamp.documents.get(path) == UNPROVEN:
                return None
            if change.change == "deleted" and edits[path] != ABSENT:
                return None  # An ignore rule or `exclude` has changed.
        return None if now.unreadable else edits

    def _compare(self, stamp: Stamp) -> Comparison:
        if self._judge and stamp is self._judge.stamp:
            return self._judge.comparison
        # The ignored sources that a later build found must not be missing from this one.
        beside = (*stamp.scope.beside, *(self._known.scope.beside if self._known else ()))
        stored = stamp.scope.model_copy(update={"beside": beside})
        return Comparison(scope_of(self._tree, self._target, stored), Record.of(stamp))

    def _copy(self, earlier: Earlier, output: str) -> bool:
        """Copies an index if its bytes are whole, and makes it name this folder as its own."""
        if not kept.copy_out(earlier, output, self._tree.workspace):
            return False
        if earlier.workspace == self._tree.workspace and earlier.stamp.built != "adopted":
            return True
        try:
            named = path_of(read_project_root(output))
            below = relative(named, earlier.workspace) if named else ".."
            folder = self._tree.absolute(self._target.root if below.startswith("..") else below)
            with (
                open_wire(shutil.move(output, f"{output}.moved")) as wire,
                open(output, "wb") as file,
            ):
                relocate(file, wire, uri_of(folder))
        except UnreadableIndexError:
            return False
        os.unlink(f"{output}.moved")
        return True
