"""Judges an index by its slice file, and by what the slice cannot know."""

import re
from collections.abc import Collection, Iterable

from scip_fresh.checks.scip import slice_fault
from scip_fresh.files.digests import digest_set
from scip_fresh.files.git import Unavailable
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.catalog import recipe_named
from scip_fresh.inputs.commits import files_at, record_at
from scip_fresh.inputs.comparison import Comparison
from scip_fresh.inputs.roles import Sources
from scip_fresh.inputs.slices import read_slice
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import pattern_scope, scope_of
from scip_fresh.model.findings import Changed, Distance
from scip_fresh.model.names import SCIP_SLICE
from scip_fresh.model.registry import FreshnessRegistry
from scip_fresh.model.text import some_of
from scip_fresh.model.verdicts import CommitsBehind, DigestMismatch, Fresh, Stale, error_of
from scip_fresh.model.wording import (
    describe,
    describe_changes,
    describe_distance,
    state_of,
    wide_causes,
)
from scip_fresh.scip.audit.running import RunningAudit
from scip_fresh.workspace.judges.base import COUNT_UNKNOWN, Judge
from scip_fresh.workspace.snapshot import Judgement


class SlicedJudge(Judge):
    """A slice knows only a commit, so the disk is also held against that commit."""

    def __init__(
        self,
        tree: Tree,
        registry: FreshnessRegistry,
        target: Target,
        index: RunningAudit | str | None,
    ) -> None:
        """`index` is the audit of the file beside the slice, why it is unreadable, or None."""
        super().__init__(tree, registry, target)
        self.audit = index if isinstance(index, RunningAudit) else None
        self._index_fault = index if isinstance(index, str) else None
        self._slice, self._slice_fault = read_slice(tree.workspace, "scip")
        commit = str(self._slice.get("last_indexed_commit")).strip().lower()
        self._commit = commit if re.fullmatch(r"[0-9a-f]{7,64}", commit) else None
        self._comparison = self._compare_with_commit()

    def update(self, paths: Collection[str]) -> None:
        super().update(paths)
        if self._comparison:
            self._comparison.update(paths)

    def evidence_files(self) -> Iterable[str]:
        record = self._comparison.record if self._comparison else None
        return [*super().evidence_files(), *(record.others if record else ())]

    def judge(self) -> Judgement:
        freshness = self.rule(self._slice)
        changes = self._changes()
        comparison = self._comparison
        history = self.history_since(self._commit, comparison.record) if comparison else None
        if isinstance(freshness, Fresh):
            found = self._beyond_the_slice(freshness, changes)
        elif isinstance(freshness.reason, CommitsBehind):
            distance = history.distance if history else Distance("gone")
            behind = CommitsBehind(n=distance.n, last_indexed=freshness.reason.last_indexed)
            clauses = describe_distance(distance), *describe_changes(changes)
            found = self.judgement(Stale(reason=behind), *clauses)._replace(
                warnings=() if distance.commits else (COUNT_UNKNOWN,),
                wide_cause=None if comparison else clauses[0],
            )
        else:
            found = self.judgement(freshness, self._explain(freshness))
            if state_of(freshness) == "broken":
                found = found._replace(wide_cause=found.summary)
        if error_of(found.freshness) == "index_unreadable":
            return found
        return found._replace(
            summary=found.summary + ("" if self.index_digest else "; the index file is absent"),
            changes={} if error_of(found.freshness) else changes,
            versions=(self.audit.versions() if self.audit else {})
            | (comparison.now if comparison else {}),
            wide_cause=found.wide_cause or "; ".join(wide_causes(changes)) or None,
            sources=Sources(roles=self.scope.roles if self.scope else None),
            committed=history.brought(changes) if history else frozenset(),
            distance=history.distance if history else None,
            indexed_commit=self._commit,
        )

    def _beyond_the_slice(self, fresh: Fresh, changes: dict[str, Changed]) -> Judgement:
        comparison, audit = self._comparison, self.audit
        if fault := self._index_fault or (audit and audit.fault):
            return self.broken(fault)
        if comparison is None:
            return self.doubt("input_unreadable", "git cannot list the files of the slice's commit")
        if changes:
            expected = digest_set(
                [("audit", audit.expected() if audit else "")], comparison.inputs_digest
            )
            reason = DigestMismatch(expected=expected, actual=self._commit or "unknown")
            return self.judgement(Stale(reason=reason), *describe_changes(changes))
        if comparison.unreadable:
            names = some_of(sorted(comparison.unreadable))
            return self.doubt("input_unreadable", f"cannot read {names}")
        if audit and not audit.finished:
            return self.doubt("provenance_unknown", "the audit is still running")
        return self.judgement(fresh, "built from HEAD, and no source differs from it")

    def _explain(self, freshness: Stale) -> str:
        if error_of(freshness) == "scip_slice_malformed":
            return f"{SCIP_SLICE} is malformed: {slice_fault(self._slice)}"
        return self._slice_fault or describe(freshness)

    def _changes(self) -> dict[str, Changed]:
        # Configuration that no commit holds may well have been there when the index was built.
        compared = self._comparison.changes if self._comparison else {}
        known = {path: how for path, how in compared.items() if how != ("added", "config")}
        return (self.audit.changes if self.audit else {}) | known

    def _compare_with_commit(self) -> Comparison | None:
        documents = self.audit.documents if self.audit else {}
        recipe = recipe_named(self.audit.index.tool.name) if self.audit else None
        # No commit holds what lies behind a link, so it would all count as added.
        self.scope = scope_of(self.tree, self.target, pattern_scope(recipe, documents), links=False)
        blobs = files_at(self.tree, self._commit) if self._commit else None
        if blobs is None or isinstance(blobs, Unavailable):
            return None
        return Comparison(self.scope, record_at(self.scope, blobs, documents.__contains__))
