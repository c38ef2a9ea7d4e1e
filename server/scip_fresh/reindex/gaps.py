"""Works out what a new index lacks."""

import json
import os
from collections.abc import Collection, Iterable

from scip_fresh.files.paths import join
from scip_fresh.files.reading import content_of
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.job import Launch
from scip_fresh.indexers.node.launch import GAPS_FILE
from scip_fresh.model.coverage import Cause, Gap, ReportedGap
from scip_fresh.model.text import count, sanitise, some_of

_UNEXPLAINED: dict[Cause, str] = {
    "skipped": "the indexer skipped {files} ({names})",
    "not_built": "the build left out {files} ({names})",
}


def reported_gaps(root: str, launch: Launch, scratch: str) -> list[Gap]:
    """Returns the gaps that the plan foresaw and that the run reported, with workspace paths."""
    reported = json.loads(content_of(os.path.join(scratch, GAPS_FILE)) or b"[]")
    foreseen = [
        ReportedGap(cause=g.cause, paths=[*g.paths], summary=g.summary) for g in launch.gaps
    ]
    return [gap_in(root, gap) for gap in (*foreseen, *reported)]


def gap_in(root: str, gap: ReportedGap) -> Gap:
    """Returns a gap whose paths were relative to the project's folder, with workspace paths."""
    paths = tuple(sorted(join(root, path) for path in gap["paths"]))
    summary = sanitise(gap["summary"])
    return Gap(cause=gap["cause"], count=len(paths), paths=paths, summary=summary)


def with_unexplained(
    tree: Tree, gaps: Collection[Gap], undocumented: Iterable[str], cause: Cause
) -> tuple[tuple[Gap, ...], int]:
    """Adds a gap for the sources that none explains. Also counts those with nothing to index."""
    explained = {path for gap in gaps if gap.holds_sources for path in gap.paths}
    rest = sorted(path for path in undocumented if path not in explained)
    missing = [path for path in rest if (tree.read(path) or b"").strip()]
    if not missing:
        return tuple(gaps), len(rest)
    summary = _UNEXPLAINED[cause].format(files=count(len(missing), "file"), names=some_of(missing))
    gap = Gap(cause=cause, count=len(missing), paths=tuple(missing), summary=summary)
    return (*gaps, gap), len(rest) - len(missing)
