"""Judges an index that nothing vouches for: it can be proved stale, never fresh."""

from scip_fresh.files.tree import Tree
from scip_fresh.inputs.roles import Sources
from scip_fresh.inputs.target import Target
from scip_fresh.model.findings import EVIDENCE, AuditFinding
from scip_fresh.model.registry import FreshnessRegistry
from scip_fresh.model.wording import UNVERIFIED, describe_changes
from scip_fresh.scip.audit.running import RunningAudit
from scip_fresh.workspace.judges.base import REINDEX_OR_STAMP, Judge
from scip_fresh.workspace.snapshot import Judgement


class BareJudge(Judge):
    """Holds an index's ranges against the files on disk."""

    audit: RunningAudit

    def __init__(
        self, tree: Tree, registry: FreshnessRegistry, target: Target, audit: RunningAudit
    ) -> None:
        super().__init__(tree, registry, target)
        self.audit = audit

    def judge(self) -> Judgement:
        audit = self.audit
        if audit.fault:
            return self.broken(audit.fault)
        changes = dict(audit.changes)
        clauses = [*describe_changes(changes), "no stamp, so more may have"] if changes else []
        return self.judgement(
            self.rule({EVIDENCE: AuditFinding(len(changes), audit.expected())}),
            *(clauses or [UNVERIFIED]),
            "" if audit.finished else "the audit is still running",
        )._replace(
            changes=changes,
            versions=audit.versions(),
            sources=Sources(audit.documents),
            steps=None if changes else REINDEX_OR_STAMP,
            tool=audit.index.tool.label,
        )
