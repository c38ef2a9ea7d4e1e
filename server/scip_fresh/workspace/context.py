"""Adds to each judgement what no single judge knows: the other indexes, and the runs."""

from scip_fresh.files.digests import digest_set
from scip_fresh.inputs.target import Target, chains, in_build_order
from scip_fresh.model.report import UnindexedProject
from scip_fresh.model.text import some_of
from scip_fresh.model.verdicts import DigestMismatch, Fresh, Stale, cannot_tell, error_of
from scip_fresh.workspace.discovery import Plan, targets_for
from scip_fresh.workspace.runs import Runs
from scip_fresh.workspace.snapshot import Judgement, Snapshot


def in_context(snapshot: Snapshot, plan: Plan) -> Snapshot:
    """Returns the snapshot with its chains followed, its runs, and the projects with no index."""
    runs = Runs(snapshot.workspace)
    judgements = _follow_chains(snapshot.judgements)
    absent = targets_for(plan.unindexed, plan.targets)
    unindexed = tuple(
        UnindexedProject(
            root=target.root,
            language=target.recipe.language,
            last_failure=runs.last_failure(target.path),
            running=runs.is_running(target.path),
        )
        for target in absent
        if target.recipe
    )
    if runs:
        known = {target.path for target in plan.targets}
        # The entry that says "there is no index" stands for every index that is yet to be built.
        judgements = tuple(
            _with_runs(found, runs, [] if found.path in known else absent) for found in judgements
        )
    remarks = dict(snapshot.remarks)
    if plan.left_behind:
        names = some_of([target.path for target in plan.left_behind], 5)
        remarks["index_health.project_gone"] = f"Not judged, because its project is gone: {names}."
    return snapshot._replace(judgements=judgements, unindexed=unindexed, remarks=remarks)


def _with_runs(found: Judgement, runs: Runs, others: list[Target]) -> Judgement:
    if not found.target:
        return found
    paths = [target.path for target in (found.target, *others)]
    return found._replace(
        last_failure=next(filter(None, map(runs.last_failure, paths)), None),
        running=any(map(runs.is_running, paths)),
    )


def _follow_chains(judgements: tuple[Judgement, ...]) -> tuple[Judgement, ...]:
    """What is built from an index is only as fresh as that index."""
    by_target = {found.target: found for found in judgements if found.target and found.counts}
    taken_by = chains(list(by_target))
    if not any(taken_by.values()):
        return judgements
    for target in in_build_order(list(by_target)):
        taken = [by_target[other] for other in taken_by[target]]
        behind = [found for found in taken if not isinstance(found.freshness, Fresh)]
        if behind and isinstance(by_target[target].freshness, Fresh):
            by_target[target] = _held_back(by_target[target], behind)
    return tuple(by_target.get(f.target, f) if f.target else f for f in judgements)


def _held_back(found: Judgement, behind: list[Judgement]) -> Judgement:
    stale = [each for each in behind if error_of(each.freshness) is None]
    if stale:
        actual = found.stamp.inputs_digest if found.stamp else "0"
        expected = digest_set([(each.path, each.index_digest) for each in stale], actual)
        freshness = Stale(reason=DigestMismatch(expected=expected, actual=actual))
    else:
        freshness = cannot_tell("provenance_unknown")
    names = some_of([each.path for each in behind])
    verb = "is" if len(behind) == 1 else "are"
    summary = f"it is built from {names}, which {verb} not fresh"
    only_here = all(each.only_here for each in behind)
    return found._replace(freshness=freshness, summary=summary, steps=None, only_here=only_here)
