"""What every judge of an index does, and the judge of one that offers nothing to compare."""

from collections.abc import Collection, Iterable

from scip_fresh.files.tree import Tree
from scip_fresh.inputs.comparison import Record
from scip_fresh.inputs.history import History
from scip_fresh.inputs.roles import Sources
from scip_fresh.inputs.scope import Scope
from scip_fresh.inputs.stamps import Stamp, StoredScope
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import scope_of
from scip_fresh.model.findings import EVIDENCE, Problem
from scip_fresh.model.registry import FreshnessRegistry, Slice
from scip_fresh.model.steps import Step
from scip_fresh.model.verdicts import IndexFreshness
from scip_fresh.model.wording import describe
from scip_fresh.scip.audit.running import RunningAudit
from scip_fresh.workspace.snapshot import Judgement

COUNT_UNKNOWN = "index_health.commits_behind_count_unknown"
REINDEX_OR_STAMP: tuple[Step, ...] = ("reindex", "stamp")


class Judge:
    """Keeps the evidence on one index up to date, and has the `scip` check rule on it."""

    audit: RunningAudit | None = None
    scope: Scope | None = None
    """Where the inputs lie, for a judge that compares them."""
    stamp: Stamp | None = None
    """The stamp that is tied to the index's bytes, if there is one."""
    _history: History | None = None

    def __init__(self, tree: Tree, registry: FreshnessRegistry, target: Target) -> None:
        self.tree = tree
        self.target = target
        self.index_digest = tree.digests.of(target.path)
        self._registry = registry

    def judge(self) -> Judgement:
        """Returns the verdict on the evidence as it stands."""
        raise NotImplementedError

    def update(self, paths: Collection[str]) -> None:
        """Takes in that these files may have changed."""
        if self.audit:
            self.audit.update(paths)

    def evidence_files(self) -> Iterable[str]:
        """Returns the files whose content the verdict rests on."""
        return self.audit.documents if self.audit else ()

    def evidence_folders(self) -> set[str]:
        """Returns the folders in which the indexer looked for files."""
        return set()

    def new_folders(self) -> set[str]:
        """Returns those of them that events have brought to light."""
        return set()

    def doubt(self, identifier: str, summary: str | None = None) -> Judgement:
        """Returns a judgement that freshness cannot be told."""
        freshness = self.rule({EVIDENCE: Problem(identifier)})
        return self.judgement(freshness, summary or describe(freshness))

    def broken(self, cause: str) -> Judgement:
        """Returns the judgement on an index that cannot be read."""
        recipe = self.target.recipe
        scope = scope_of(
            self.tree, self.target, StoredScope(recipe=recipe.name if recipe else None)
        )
        summary = f"the index cannot be read: {cause}"
        return self.doubt("index_unreadable", summary)._replace(
            wide_cause=summary, sources=Sources(roles=scope.roles)
        )

    def rule(self, slice_: Slice) -> IndexFreshness:
        """Runs the `scip` check."""
        return self._registry.dispatch_one("scip", {"scip": slice_}, self.tree.commit or "")

    def judgement(self, freshness: IndexFreshness, *clauses: str) -> Judgement:
        """Starts a judgement on this index."""
        target, summary = self.target, "; ".join(filter(None, clauses))
        return Judgement(
            target.name,
            target.path,
            freshness,
            summary,
            target,
            index_digest=self.index_digest,
            contents=self.audit.index.contents if self.audit else None,
        )

    def history_since(self, indexed: str | None, record: Record) -> History | None:
        """Returns the history from a commit to HEAD, if they differ."""
        head = self.tree.commit
        if not indexed or not head or indexed == head:
            return None
        if not self._history or self._history.head != head:
            self._history = History(self.tree, record, indexed, head)
        return self._history


class FixedJudge(Judge):
    """Gives one verdict until the next rescan."""

    verdict: Judgement

    def judge(self) -> Judgement:
        return self.verdict
