"""Tells the stock program which projects to index, when the adapter cannot be used."""

import json
import os
from posixpath import basename

from scip_fresh.files.manifests import Table
from scip_fresh.files.paths import join, parent, prefix_of, upwards, with_ancestors
from scip_fresh.files.patterns import Patterns
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.indexers.names import endings, is_aside

_DEFAULT_OPTIONS: Table = {
    "jsx": "preserve",
    "module": "esnext",
    "moduleResolution": "bundler",
    "target": "esnext",
}


def with_solution(job: Job, stock: Launch) -> Launch:
    """Adds a tsconfig of our own, in scratch space, that refers to every other."""
    own = _own_files(job)
    typed = _folders_with(own, "tsconfig.json")
    configs = {
        os.path.join(job.scratch, f"tsconfig.{number}.json"): _config_for(job, base, sources)
        for number, (base, sources) in enumerate(_loose_sources(own, typed).items())
    }
    projects = [job.path(folder) for folder in sorted(typed, reverse=True) if not is_aside(folder)]
    solution = os.path.join(job.scratch, "tsconfig.json")
    configs[solution] = {"files": [], "references": [{"path": p} for p in [*projects, *configs]]}
    files = {path: json.dumps(config) for path, config in configs.items()}
    return stock.with_arguments(solution)._replace(scratch_files=files)


def _own_files(job: Job) -> list[str]:
    """Returns the project's sources and markers, relative to its folder."""
    prefix = prefix_of(job.root)
    suffixes = endings(job.recipe.sources + job.recipe.markers)
    own = {p[len(prefix) :] for p in job.files if p.startswith(prefix) and p.endswith(suffixes)}
    own.update(name for name in job.recipe.markers if os.path.isfile(job.path(name)))
    excluded = Patterns(job.recipe.exclude)
    return sorted(path for path in own if not excluded.matches(path))


def _loose_sources(own: list[str], typed: set[str]) -> dict[str | None, list[str]]:
    """Returns the sources that no tsconfig governs, by the jsconfig that does, if any."""
    sources = [path for path in own if not path.endswith((".json", ".min.js"))]
    holders = {parent(path) for path in sources if path.endswith(("ts", "tsx"))}
    with_typescript = with_ancestors(holders)
    # A tsconfig above a package that is all JavaScript seldom compiles it.
    plain = {f for f in _folders_with(own, "package.json") - with_typescript if not is_aside(f)}
    untyped = _folders_with(own, "jsconfig.json")
    owners = typed | untyped | plain
    loose: dict[str | None, list[str]] = {}
    for path in sources:
        owner = next((folder for folder in upwards(parent(path)) if folder in owners), None)
        if owner not in typed:
            base = join(owner, "jsconfig.json") if owner is not None and owner in untyped else None
            loose.setdefault(base, []).append(path)
    return loose


def _config_for(job: Job, jsconfig: str | None, sources: list[str]) -> Table:
    """Returns a tsconfig for sources that have none. `--infer-tsconfig` would leave one behind."""
    # TypeScript would look for these above the tsconfig, which is not in the project.
    homes = upwards(join(job.root, parent(jsconfig or "")))
    types = [os.path.join(job.workspace, home, "node_modules", "@types") for home in homes]
    options: Table = {"allowJs": True, "noEmit": True, "typeRoots": types}
    config: Table = {"files": [job.path(path) for path in sources], "include": []}
    if jsconfig is None:
        return config | {"compilerOptions": _DEFAULT_OPTIONS | options}
    return config | {"extends": job.path(jsconfig), "compilerOptions": options}


def _folders_with(paths: list[str], name: str) -> set[str]:
    return {parent(path) for path in paths if basename(path) == name}
