"""Plans a run of scip-typescript through the adapter, and says what neither can read."""

import os
from functools import partial
from pathlib import Path
from posixpath import relpath, splitext

from scip_fresh.files.paths import join, parent, prefix_of, upwards
from scip_fresh.files.patterns import Patterns
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.indexers.names import is_foreign
from scip_fresh.indexers.node.exclusions import as_expressions
from scip_fresh.indexers.node.launch import through_adapter
from scip_fresh.indexers.typescript.solution import with_solution
from scip_fresh.model.coverage import Gap

_ADAPTER = Path(__file__).parent / "adapter" / "main.js"
_TESTED_VERSION = "0.4.0"
# The compiler makes many short-lived objects, and a larger nursery collects them less often.
_NODE_OPTIONS = ("--min-semi-space-size=64", "--max-semi-space-size=64")
_WORKSPACE_MARKERS = ("package.json", "pnpm-workspace.yaml")
_COMPONENTS = (".astro", ".svelte", ".vue")


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the adapter's launch, with the stock program's to fall back on."""
    excluded = ("*.min.js", *job.recipe.exclude, *job.exclude)
    stock = stock._replace(gaps=_unreadable(job, excluded))
    settings = {"packages": _packages(job), "excluded": as_expressions(excluded)}
    complete = partial(with_solution, job)
    return through_adapter(job, stock, _ADAPTER, _TESTED_VERSION, settings, _NODE_OPTIONS, complete)


def _packages(job: Job) -> list[str]:
    """Returns the packages that an import may name, from the project's folder."""
    listed = (parent(path) for path in job.files if f"/{path}".endswith("/package.json"))
    folders = {folder for folder in listed if not is_foreign(folder)}
    own = {folder for folder in folders if prefix_of(folder).startswith(prefix_of(job.root))}
    if _is_member(job):
        # Git's list of files is no input, so a neighbour that arrives later must be looked for.
        for folder in {parent(each) for each in {job.root, *(folders - own)} if each}:
            job.seen.names(os.path.normpath(os.path.join(job.workspace, folder)), "/package.json")
        own = folders
    return sorted(relpath(f"/{folder}", f"/{job.root}") for folder in own)


def _is_member(job: Job) -> bool:
    """Returns whether the project is only one part of a package manager's workspace."""
    above = upwards(parent(job.root)) if job.root else ()
    markers = (join(folder, name) for folder in above for name in _WORKSPACE_MARKERS)
    return any(job.seen.is_file(os.path.normpath(f"{job.workspace}/{path}")) for path in markers)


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
