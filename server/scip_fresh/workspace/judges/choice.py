"""Picks the judge for the strongest evidence that an index has."""

from scip_fresh.files.digests import ABSENT, UNREADABLE
from scip_fresh.files.tree import Tree
from scip_fresh.inputs.stamp_folder import StampFolder
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.model.registry import FreshnessRegistry, failed
from scip_fresh.model.wording import UNVERIFIED
from scip_fresh.scip.audit.running import RunningAudit
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError
from scip_fresh.scip.saved_contents import load_contents
from scip_fresh.workspace.judges.bare import BareJudge
from scip_fresh.workspace.judges.base import REINDEX_OR_STAMP, FixedJudge, Judge
from scip_fresh.workspace.judges.sliced import SlicedJudge
from scip_fresh.workspace.judges.stamped import StampedJudge


def choose_judge(
    tree: Tree,
    registry: FreshnessRegistry,
    target: Target,
    stamp_folder: StampFolder,
    earlier: Judge | None,
) -> Judge:
    """Returns the judge of an index. If gathering its evidence fails, the others still stand."""
    fixed = FixedJudge(tree, registry, target)
    try:
        return _choose(fixed, registry, stamp_folder, earlier)
    except Exception as error:
        summary = f"the check failed with {type(error).__name__}: {error}"
        fixed.verdict = fixed.judgement(failed(target.name, error), summary)
        return fixed


def _choose(
    fixed: FixedJudge, registry: FreshnessRegistry, stamp_folder: StampFolder, earlier: Judge | None
) -> Judge:
    tree, target, digest = fixed.tree, fixed.target, fixed.index_digest
    stamp = stamp_folder.of_bytes(target.path, digest)
    if isinstance(stamp, Stamp):
        return StampedJudge(tree, registry, target, stamp)
    if stamp:
        fixed.verdict = fixed.doubt(stamp.identifier)
    elif target.has_slice:
        return SlicedJudge(tree, registry, target, _audit(fixed, earlier) if digest else None)
    elif digest == ABSENT:
        summary = f"{target.path} does not exist" if target.expected else "there is no index"
        fixed.verdict = fixed.doubt("upstream_scip_unavailable", summary)
    elif target.kind == "artifact" and digest != UNREADABLE:
        fixed.verdict = fixed.doubt("provenance_unknown", UNVERIFIED)._replace(
            steps=REINDEX_OR_STAMP
        )
    elif isinstance(audit := _audit(fixed, earlier), str):
        fixed.verdict = fixed.broken(audit)
    else:
        return BareJudge(tree, registry, target, audit)
    return fixed


def _audit(judge: Judge, earlier: Judge | None) -> RunningAudit | str:
    """Returns the index's audit, carried on if the index is the same, or why there is none."""
    tree, target = judge.tree, judge.target
    if earlier and earlier.audit and not earlier.audit.fault:
        if (earlier.index_digest, earlier.target) == (judge.index_digest, target):
            earlier.audit.rescan()
            return earlier.audit
    try:
        index = IndexFile(tree.absolute(target.path), load_contents(judge.index_digest))
    except UnreadableIndexError as error:
        return str(error)
    return RunningAudit(tree, index, target.root) if index.documents else "it has no documents"
