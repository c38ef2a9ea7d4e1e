"""Replays real commits, and holds each verdict against a forced rebuild.

python -m benchmarks.replay CLONE... [--commits 30]
"""

import argparse
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks.timing import run
from benchmarks.wire import SCIP_FRESH
from scip_fresh import check_workspace
from scip_fresh.files.patterns import Patterns
from scip_fresh.inputs.target import ANY_SOURCE

COLUMNS = (
    "Commits",
    "Fresh",
    "Wrongly",
    "Stale, a source changed",
    "Stale, none did",
    "Needlessly",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="+", help="each is checked out in place")
    parser.add_argument("--commits", type=int, default=30)
    options = parser.parse_args()
    print(f"| Project | `HEAD` | {' | '.join(COLUMNS)} |\n|---|---|{'--:|' * len(COLUMNS)}")
    for clone in options.clones:
        history = _git(clone, "rev-list", "--first-parent", f"-{options.commits + 1}", "HEAD")
        tally = _replay(clone, history[::-1])
        figures = " | ".join(str(tally[column]) for column in COLUMNS)
        print(f"| {clone.name} | `{history[0][:10]}` | {figures} |", flush=True)


def _replay(clone: Path, commits: list[str]) -> Counter[str]:
    tally: Counter[str] = Counter()
    _git(clone, "checkout", "--quiet", commits[0])
    before = _rebuild(clone)
    for commit in commits[1:]:
        moved = _git(clone, "diff", "--name-only", "--no-renames", "HEAD", commit)
        _git(clone, "checkout", "--quiet", commit)
        indexes = check_workspace(clone).details.values()
        vouched = all(index.state == "fresh" or index.incomplete for index in indexes)
        after = _rebuild(clone)
        if vouched:
            found = ["Fresh"] + ["Wrongly"] * (after != before)
        elif any(map(Patterns(ANY_SOURCE).matches, moved)):
            found = ["Stale, a source changed"]
        else:
            found = ["Stale, none did"] + ["Needlessly"] * (after == before)
        if len(found) > 1:
            print(f"<!-- {found[1]} at {commit[:10]}: {[index.summary for index in indexes]} -->")
        tally.update(["Commits", *found])
        before = after
    return tally


def _rebuild(clone: Path) -> dict[str, bytes]:
    run([*SCIP_FRESH, "reindex", "--force"], clone, (0, 1))
    paths = (index.path for index in check_workspace(clone).details.values())
    return {path: (clone / path).read_bytes() for path in paths}


def _git(clone: Path, *arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], cwd=clone, text=True).splitlines()


if __name__ == "__main__":
    main()
