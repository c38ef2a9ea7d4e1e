"""Plans a run of scip-typescript through the adapter, and says what neither can read."""

import re
from pathlib import Path
from posixpath import relpath, splitext

from scip_fresh.files.paths import parent, prefix_of
from scip_fresh.files.patterns import Patterns, gitignore_spec
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.indexers.names import is_foreign
from scip_fresh.indexers.node.launch import through_adapter
from scip_fresh.indexers.typescript.solution import with_solution
from scip_fresh.model.coverage import Gap

_ADAPTER = Path(__file__).parent / "adapter" / "main.js"
_TESTED_VERSION = "0.4.0"
# The compiler makes many short-lived objects, and a larger nursery collects them less often.
_NODE_OPTIONS = ("--max-semi-space-size=64",)
_COMPONENTS = (".astro", ".svelte", ".vue")


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the adapter's launch, with the stock program's to fall back on."""
    excluded = ("*.min.js", *job.recipe.exclude, *job.exclude)
    stock = with_solution(job, stock)._replace(gaps=_unreadable(job, excluded))
    settings = {"packages": _packages(job), "excluded": _as_expressions(excluded)}
    return through_adapter(job, stock, _ADAPTER, _TESTED_VERSION, settings, _NODE_OPTIONS)


def _packages(job: Job) -> list[str]:
    """Returns the workspace's packages, from the project's folder. Some may lie outside it."""
    folders = (parent(path) for path in job.files if f"/{path}".endswith("/package.json"))
    return sorted(relpath(f"/{f}", f"/{job.root}") for f in folders if not is_foreign(f))


def _as_expressions(patterns: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Returns each pattern as a JavaScript regular expression, and whether it excludes."""
    return [
        (re.sub(r"\(\?P<\w+>", "(?:", pattern.regex.pattern), pattern.include)
        for pattern in gitignore_spec(patterns).patterns
        if pattern.regex and pattern.include is not None
    ]


def _unreadable(job: Job, excluded: tuple[str, ...]) -> tuple[Gap, ...]:
    prefix, is_excluded = prefix_of(job.root), Patterns(excluded).matches
    found = (
        p[len(prefix) :] for p in job.files if p.endswith(_COMPONENTS) and p.startswith(prefix)
    )
    paths = sorted(path for path in found if not (is_excluded(path) or is_foreign(parent(path))))
    if not paths:
        return ()
    kinds = " or ".join(sorted({splitext(path)[1] for path in paths}))
    count = "1 has" if len(paths) == 1 else f"{len(paths)} have"
    summary = f"scip-typescript cannot read {kinds} files, so {count} no document"
    return (Gap(cause="unsupported", count=len(paths), paths=tuple(paths), summary=summary),)
