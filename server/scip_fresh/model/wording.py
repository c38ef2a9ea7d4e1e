"""Puts verdicts into plain words, once, for every front."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import assert_never

from scip_fresh.model.coverage import Coverage
from scip_fresh.model.findings import Changed, Distance
from scip_fresh.model.names import CHECK_FAILED, CONFIG_FILE
from scip_fresh.model.report import ChangeKind, State
from scip_fresh.model.text import count, sanitise, some_of
from scip_fresh.model.verdicts import (
    CommitsBehind,
    CoverageGap,
    DigestMismatch,
    Fresh,
    IndexerError,
    IndexFreshness,
    error_of,
)

UNVERIFIED = (
    "nothing records what it was built from: re-index it, "
    "or stamp it if you know that it matches the files"
)

_SHOWN_GAPS = 3
_VERBS: dict[ChangeKind, str] = {"modified": "changed", "added": "added", "deleted": "deleted"}
_DOUBTS = {
    "provenance_unknown": UNVERIFIED,
    "repo_not_a_git_workdir": "its slice names a commit, but HEAD cannot be resolved",
    "stamp_unreadable": "its stamp is damaged",
    "stamp_format_newer": "its stamp is in a newer format than this scip-fresh reads",
    "input_unreadable": "an input cannot be read",
    "no_built_image": "no image has been built",
    "no_trace_recorded": "no trace has been recorded",
}


def state_of(freshness: IndexFreshness) -> State:
    """Returns the one word for a verdict."""
    error = error_of(freshness)
    if error is None:
        return "fresh" if isinstance(freshness, Fresh) else "stale"
    if error.startswith("upstream_") and error.endswith("_unavailable"):
        return "missing"
    return "unverified" if error in _DOUBTS else "broken"


def describe(freshness: IndexFreshness) -> str:
    """Words a verdict about which nothing more is known."""
    if isinstance(freshness, Fresh):
        return "up to date"
    match freshness.reason:
        case CommitsBehind(n=commits):
            return describe_distance(Distance("ahead", commits))
        case DigestMismatch(expected=expected, actual=actual):
            return f"built with {sanitise(actual, 80)}, but {sanitise(expected, 80)} is current"
        case CoverageGap(files_indexed=indexed, files_in_repo=total):
            return f"covers {indexed:,} of {count(total, 'file')}"
        case IndexerError(message=message):
            if message.startswith(CHECK_FAILED):
                return f"the check failed with {sanitise(message.rpartition('_')[2])}"
            return _DOUBTS.get(message) or sanitise(message).replace("_", " ")
        case _:
            assert_never(freshness.reason)


def describe_distance(distance: Distance) -> str:
    """Says what really happened between the indexed commit and HEAD."""
    behind = f"{count(distance.commits, 'commit')} behind HEAD"
    match distance.relation:
        case "ahead":
            return behind
        case "diverged":
            return f"{behind}, built on another line of history"
        case "before":
            return "HEAD is before the indexed commit"
        case "shallow":
            return "HEAD has moved, and this shallow clone cannot count how far"
        case "gone":
            return "HEAD has moved, and the indexed commit is not in this repository"
        case _:
            assert_never(distance.relation)


def describe_changes(changes: Mapping[str, Changed]) -> list[str]:
    """Returns one clause for the sources that differ, and one for each wider cause."""
    tally = Counter(changes.values())
    sources = [
        f"{count(number, 'file')} {verb}"
        for change, verb in _VERBS.items()
        if (number := tally[Changed(change, "source")])
    ]
    wide = any(how.role != "source" for how in tally)
    return ([", ".join(sources)] if sources else []) + (wide_causes(changes) if wide else [])


def wide_causes(changes: Mapping[str, Changed]) -> list[str]:
    """Returns the causes that affect the whole index: configuration, packages, indexer."""
    config = sorted(path for path, how in changes.items() if how.role == "config")
    indexer = [path for path, how in changes.items() if how.role == "indexer"]
    causes = [f"configuration changed ({some_of(config, 2)})"] if config else []
    packages = sorted(package_name(p) for p, how in changes.items() if how.role == "dependency")
    if packages:
        causes.append(f"dependencies changed ({some_of(packages)})")
    if CONFIG_FILE in indexer:
        causes.append("the index command changed")
    if any(path != CONFIG_FILE for path in indexer):
        causes.append("the indexer changed")
    return causes


def package_name(folder: str) -> str:
    """Returns the name of the package that is installed at this path."""
    scope, _, name = folder.rpartition("/")
    scope = scope.rpartition("/")[2]
    if scope.endswith("-packages"):
        return re.split(r"[-.]", name)[0]
    return f"{scope}/{name}" if scope.startswith("@") else name


def describe_coverage(coverage: Coverage) -> list[str]:
    """Returns the clauses for an index whose inputs have not changed."""
    whole = coverage.indexed == coverage.sources
    share = f"{coverage.indexed:,} of {count(coverage.sources, 'file')}"
    if coverage.failures:
        lead = f"incomplete: {share} indexed"
    else:
        lead = f"up to date with {count(coverage.sources, 'file') if whole else share}"
    gaps = [gap.summary for gap in sorted(coverage.gaps, key=lambda gap: not gap.is_failure)]
    more = [f"and {count(len(gaps) - _SHOWN_GAPS, 'more gap')}"] if len(gaps) > _SHOWN_GAPS else []
    return [lead, *gaps[:_SHOWN_GAPS], *more]


def describe_file(change: Changed, distance: Distance | None) -> str:
    """Says why one file is no longer described. `distance` is given if commits changed it."""
    what = {"modified": "changed", "added": "was added", "deleted": "was deleted"}[change.change]
    if distance is None:
        return f"this file {what} after the index was built"
    lead = "index is " if distance.commits else ""
    return f"{lead}{describe_distance(distance)}; this file {what}"


def describe_jump(name: str, target: str, *, gone: bool) -> str:
    """Says why a reference's jump would land wrong."""
    symbol, file = sanitise(name, 80), sanitise(target, 200)
    if gone:
        return f"the index defines '{symbol}' in {file}, which no longer exists"
    return (
        f"the index is out of date here: the definition of '{symbol}' in {file} has moved or gone"
    )
