"""Updates an earlier index to the files as they are now, and stamps the result."""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from scip_fresh.files.digests import ABSENT, UNPROVEN
from scip_fresh.files.paths import join, within
from scip_fresh.files.tree import Tree
from scip_fresh.inputs.comparison import Record
from scip_fresh.inputs.observing import Observation, observe
from scip_fresh.inputs.scope import Scope
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import scope_of
from scip_fresh.model.coverage import Gap, ReportedGap
from scip_fresh.model.text import count, sanitise
from scip_fresh.reindex.build import Build
from scip_fresh.reindex.gaps import gap_in, reported_gaps
from scip_fresh.reindex.runner import Control
from scip_fresh.reindex.stamping import make_stamp, split
from scip_fresh.reindex.traced_inputs import after_update, inputs_of_recipe
from scip_fresh.reindex.update.engine import Updated, update
from scip_fresh.reindex.update.loan import Loan
from scip_fresh.reindex.update.warm import Indexer
from scip_fresh.scip.reader import read_tool

Edits = Mapping[str, str]
"""The digest that each changed source has now, by workspace path."""


class Base(NamedTuple):
    """An index that differs from the workspace only in some sources."""

    stamp: Stamp
    file: str
    edits: Edits


class Updater:
    """Makes one update, of the run that `build` has planned."""

    def __init__(
        self, tree: Tree, target: Target, build: Build, loan: Loan, control: Control
    ) -> None:
        self._tree = tree
        self._target = target
        self._build = build
        self._loan = loan
        self._control = control

    def run(self, base: Base, edits_since: Callable[[Stamp], Edits | None]) -> Stamp:
        """Writes the index to the build's output, or raises CannotUpdateError.

        `edits_since` gives None if more than sources have changed since a stamp was made.
        """
        unseen: dict[str, str] = {}

        def can_catch_up(stamp: Stamp) -> bool:
            # After a restore, or another process's run, the indexer has missed some edits.
            edits = {} if _same(stamp, base.stamp) else edits_since(stamp)
            unseen.update(edits or {})
            return edits is not None

        with self._loan.indexer(can_catch_up) as indexer:
            indexer.stamp = self._update(base, indexer, {**unseen, **base.edits})
            return indexer.stamp

    def _update(self, base: Base, indexer: Indexer, edits: dict[str, str]) -> Stamp:
        tree, target, seen = self._tree, self._target, self._build.seen
        assert target.recipe
        old, gaps = Record.of(base.stamp), self._adapter_gaps(base.stamp)
        while True:
            changed = {path for edit in edits if (path := within(target.root, edit))}
            updated = update(indexer.client, self._loan.order, base.file, changed, gaps)
            for path in edits:
                seen.digests.pop(tree.absolute(path), None)
            seen.add(indexer.complete(updated.trace))
            documents = {join(target.root, path) for path in updated.documents}
            observation = observe(tree, target.recipe, seen, documents)
            read = {
                path: observation.digests[path] for path in documents & observation.digests.keys()
            }
            # A file that was saved meanwhile has been read, but its effects were not followed.
            late = {p for p in read if p in old.documents and not old.accepts(p, read[p])}
            late -= edits.keys()
            edits |= {path: read[path] for path in (read.keys() & edits.keys()) | late}
            if not late:
                break
        if indexer.stamp and indexer.stamp.observed and not _same(indexer.stamp, base.stamp):
            # The indexer relies on what it read for earlier updates, which the base may lack.
            observation = after_update(tree, Record.of(indexer.stamp), edits, observation)
        scope, record = self._inputs(base.stamp, edits, observation, documents)
        redone = f"{len(updated.redone):,} of {count(len(documents), 'document')}"
        self._control.say(f"Updated {redone} in {sanitise(target.name)}.")
        return make_stamp(
            target,
            scope,
            record,
            index_digest=updated.index_digest,
            tool=read_tool(self._build.output),
            commit=tree.commit,
            indexer=self._build.indexer,
            gaps=self._gaps(updated),
            missing="skipped" if record.observed else "not_built",
        ).model_copy(update={"built": "updated"})

    def _inputs(
        self, stamp: Stamp, edits: Edits, observation: Observation, documents: set[str]
    ) -> tuple[Scope, Record]:
        tree, target, old = self._tree, self._target, Record.of(stamp)
        if old.observed:
            now = after_update(tree, old, edits, observation)
            paths = (join(target.root, source) for source in self._build.sources)
            sources = {path: now.digests.get(path, UNPROVEN) for path in paths}
            return inputs_of_recipe(tree, target, now, sources, documents)
        # Nobody saw what an adopted index was built from, so its coarse inputs stay.
        digests = {path: observation.digests.get(path, UNPROVEN) for path in documents}
        digests |= {**old.documents, **old.others, **edits}
        present = {path: digest for path, digest in digests.items() if digest != ABSENT}
        alternates = {path: also for path, also in old.alternates.items() if path not in edits}
        record = split(present, documents)._replace(alternates=alternates)
        return scope_of(tree, target, stamp.scope), record

    def _adapter_gaps(self, stamp: Stamp) -> list[ReportedGap]:
        """Returns the gaps of a stamp that neither planning nor adopting has found."""
        others = {"unsupported", "not_built", *(gap.cause for gap in self._build.launch.gaps)}
        root = self._target.root
        return [
            ReportedGap(
                cause=gap.cause,
                paths=[path for each in gap.paths if (path := within(root, each))],
                summary=gap.summary,
            )
            for gap in stamp.gaps
            if gap.cause not in others
        ]

    def _gaps(self, updated: Updated) -> list[Gap]:
        root, scratch = self._target.root, os.path.dirname(self._loan.order["gaps"])
        foreseen = reported_gaps(root, self._build.launch, scratch)
        return [*foreseen, *(gap_in(root, gap) for gap in updated.gaps)]


def _same(one: Stamp, other: Stamp) -> bool:
    return (one.index_digest, one.inputs_digest) == (other.index_digest, other.inputs_digest)
