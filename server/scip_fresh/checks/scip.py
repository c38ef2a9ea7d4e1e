"""Judges an index from its stamp, its slice file or its audit."""

from scip_fresh.checks.fields import moment
from scip_fresh.model.findings import EVIDENCE, AuditFinding, Problem, StampFinding
from scip_fresh.model.registry import Slice, register_index_freshness_check
from scip_fresh.model.verdicts import (
    CommitsBehind,
    CoverageGap,
    DigestMismatch,
    Fresh,
    IndexFreshness,
    Stale,
    cannot_tell,
)

_COUNTS = ("files_indexed", "files_in_repo", "indexer_errors")


@register_index_freshness_check("scip")
def check_scip(slice_: Slice, head: str) -> IndexFreshness:
    match slice_.get(EVIDENCE):
        case StampFinding() as finding:
            return _from_stamp(finding)
        case AuditFinding(mismatched=0):
            return cannot_tell("provenance_unknown")
        case AuditFinding(expected=expected):
            return Stale(reason=DigestMismatch(expected=expected, actual="unknown"))
        case Problem(identifier=identifier):
            return cannot_tell(identifier)
        case _:
            return _from_slice_file(slice_, head)


def slice_fault(slice_: Slice) -> str | None:
    """Names the first key of a slice file that is missing or of the wrong type."""
    if not isinstance(slice_.get("last_indexed_commit"), str):
        return "last_indexed_commit must be a commit's id"
    for key in _COUNTS:
        value = slice_.get(key)
        if type(value) is not int or value < 0:
            return f"{key} must be a whole number"
    if moment(slice_.get("last_indexed_at")) is None:
        return "last_indexed_at must be an ISO 8601 time with a zone, like 2026-01-31T09:00:00Z"
    return None


def _from_stamp(finding: StampFinding) -> IndexFreshness:
    if not finding.changed:
        if finding.unreadable:
            return cannot_tell("input_unreadable")
        if (coverage := finding.coverage) and coverage.failures:
            gap = CoverageGap(files_indexed=coverage.indexed, files_in_repo=coverage.sources)
            return Stale(reason=gap)
        return Fresh(indexed_at=finding.indexed_at)
    if finding.behind:
        commit, distance = finding.behind
        return Stale(reason=CommitsBehind(n=distance.n, last_indexed=commit))
    if finding.sources_added == finding.changed:
        indexed = finding.sources_indexed
        total = indexed + finding.sources_added
        return Stale(reason=CoverageGap(files_indexed=indexed, files_in_repo=total))
    return Stale(reason=DigestMismatch(expected=finding.expected, actual=finding.actual))


def _from_slice_file(slice_: Slice, head: str) -> IndexFreshness:
    if not slice_:
        return cannot_tell("upstream_scip_unavailable")
    indexed_at = moment(slice_.get("last_indexed_at"))
    if indexed_at is None or slice_fault(slice_):
        return cannot_tell("scip_slice_malformed")
    if not head:
        return cannot_tell("repo_not_a_git_workdir")
    commit = str(slice_["last_indexed_commit"])
    if commit.strip().lower() != head.lower():
        # Only git can count. The workspace puts the real distance in its report.
        return Stale(reason=CommitsBehind(n=1, last_indexed=commit))
    indexed, total, errors = (int(str(slice_[key])) for key in _COUNTS)
    if indexed < total:
        return Stale(reason=CoverageGap(files_indexed=indexed, files_in_repo=total))
    if errors:
        return cannot_tell(f"indexer_reported_{errors}_errors")
    return Fresh(indexed_at=indexed_at)
