"""Judges an index by its stamp."""

import os
from collections.abc import Collection, Iterable
from itertools import chain

from scip_fresh.files.digests import digest_set
from scip_fresh.files.paths import is_outside, within
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.inputs.comparison import Comparison, Record
from scip_fresh.inputs.guessed import with_coarse_inputs
from scip_fresh.inputs.roles import Sources
from scip_fresh.inputs.stamps import Stamp, kept_entry
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import scope_of
from scip_fresh.model.coverage import Coverage
from scip_fresh.model.findings import EVIDENCE, Changed, StampFinding
from scip_fresh.model.names import CONFIG_FILE
from scip_fresh.model.registry import FreshnessRegistry
from scip_fresh.model.text import count, some_of
from scip_fresh.model.wording import (
    describe_changes,
    describe_coverage,
    describe_distance,
    wide_causes,
)
from scip_fresh.workspace.judges.base import COUNT_UNKNOWN, Judge
from scip_fresh.workspace.judges.tooling import Tooling
from scip_fresh.workspace.snapshot import Judgement

_SOURCE_ADDED = Changed("added", "source")


class StampedJudge(Judge):
    """Holds the inputs on disk against the stamp that is tied to the index's bytes."""

    stamp: Stamp

    def __init__(
        self, tree: Tree, registry: FreshnessRegistry, target: Target, stamp: Stamp
    ) -> None:
        super().__init__(tree, registry, target)
        self.stamp = stamp = with_coarse_inputs(tree, target, stamp)
        self.scope = scope_of(tree, target, stamp.scope)
        self.comparison = Comparison(self.scope, Record.of(stamp), stamp.inputs_digest)
        self._tooling = Tooling(tree, target, stamp)
        is_index, excludes = stamp.kind == "scip", self.scope.roles.excludes
        self._coverage = Coverage.of(stamp.indexed, stamp.gaps, excludes) if is_index else None

    def update(self, paths: Collection[str]) -> None:
        scope = self.comparison.scope
        environments = [
            folder
            for folder in scope.environments
            if any(within(folder, path) is not None for path in paths)
        ]
        self.comparison.update([*paths, *environments])
        if any(path in paths for path in self._tooling.steering):
            self._tooling = Tooling(self.tree, self.target, self.stamp)

    def evidence_files(self) -> Iterable[str]:
        tooling = self._tooling
        return chain(self.stamp.documents, self.stamp.others, tooling.files, tooling.steering)

    def evidence_folders(self) -> set[str]:
        return self.comparison.observed.folders() if self.comparison.observed else set()

    def new_folders(self) -> set[str]:
        return self.comparison.observed.new_folders if self.comparison.observed else set()

    def judge(self) -> Judgement:
        stamp, comparison = self.stamp, self.comparison
        tooling, environment = self._tooling_changes(), self._tooling.environment
        newcomer = self._tooling.newcomer
        compared = comparison.changes
        changes = compared | {
            relative(self.tree.absolute(path), self.tree.workspace): Changed(
                "modified", "config" if path.endswith("/") else "indexer"
            )
            for path in tooling
        }
        history = self.history_since(stamp.commit, comparison.record)
        committed = history.brought(compared) if history else frozenset()
        behind = (history.indexed, history.distance) if history and committed else None
        looked_up = [
            (path, compared[path].change)
            for path in (compared.keys() - comparison.now.keys() if stamp.observed else ())
        ]
        beyond_files = [*tooling.items(), *looked_up, *((each, "changed") for each in environment)]
        finding = StampFinding(
            indexed_at=stamp.indexed_at,
            expected=digest_set(beyond_files, comparison.inputs_digest),
            actual=stamp.inputs_digest,
            sources_indexed=stamp.sources,
            changed=len(changes) + len(environment),
            sources_added=list(changes.values()).count(_SOURCE_ADDED),
            unreadable=len(comparison.unreadable),
            behind=behind,
            coverage=self._coverage,
        )
        kept = self.tree.absolute(kept_entry(stamp, comparison.inputs_digest))
        restorable = bool(changes) and not beyond_files and os.path.exists(kept)
        unreadable = sorted(comparison.unreadable)
        unchanged = not (changes or environment or unreadable)
        on_path = int(bool(newcomer and is_outside(newcomer)))
        incomplete = unchanged and bool(self._coverage and self._coverage.failures)
        return self.judgement(
            self.rule({EVIDENCE: finding}),
            describe_distance(behind[1]) if behind else "",
            *describe_changes(changes),
            f"{newcomer} would run now" if newcomer else "",
            *environment,
            f"cannot read {some_of(unreadable)}" if unreadable else "",
            *(self._describe_unchanged() if unchanged else ()),
            "a kept index can be restored without running the indexer" if restorable else "",
            "adopted with a stamp, not built here" if stamp.adopted else "",
        )._replace(
            changes=changes,
            versions=dict(comparison.now),
            warnings=(COUNT_UNKNOWN,) if behind and not behind[1].commits else (),
            wide_cause="; ".join((*wide_causes(changes), *environment)) or None,
            sources=Sources(stamp.documents, comparison.scope.roles, (stamp.others, changes)),
            committed=committed,
            distance=behind[1] if behind else None,
            stamp=stamp,
            tool=stamp.tool,
            indexed_commit=stamp.commit,
            restorable=restorable,
            coverage=self._coverage,
            incomplete=incomplete,
            only_here=bool(environment or on_path) and len(changes) == on_path,
            # Running the indexer again over the same inputs would fail in the same way.
            steps=() if incomplete else None,
        )

    def _describe_unchanged(self) -> list[str]:
        if self._coverage:
            return [*describe_coverage(self._coverage), self.stamp.caveat]
        return [f"up to date with {count(len(self.stamp.others), 'file')}"]

    def _tooling_changes(self) -> dict[str, str]:
        """Returns the indexer's files that changed, and the configuration if the command did."""
        changes = self._tooling.edited()
        if newcomer := self._tooling.newcomer:
            changes[newcomer] = self.tree.digests.of(newcomer)
        if self.comparison.is_blind() or not self.target.is_built_as(self.stamp):
            changes[CONFIG_FILE] = repr((self.target.command, self.target.root))
        return changes
