"""What each indexer must be told about the shape of the project at hand."""

import json
import os
import shutil
from collections.abc import Callable, Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

from scip_fresh.evidence.patterns import Patterns
from scip_fresh.indexing.recipes.catalog import Recipe
from scip_fresh.indexing.recipes.environments import (
    environment_candidates,
    installed_packages,
    is_environment,
)
from scip_fresh.indexing.recipes.manifests import Table, parse_toml, read_text, strings, table
from scip_fresh.indexing.recipes.paths import ancestors, basename, endings, is_aside, join, parent
from scip_fresh.model.errors import BuildError
from scip_fresh.model.text import sanitise

_JAVASCRIPT_OPTIONS: Table = {
    "jsx": "preserve",
    "module": "esnext",
    "moduleResolution": "bundler",
    "target": "esnext",
}


class Site(NamedTuple):
    """The project that is about to be indexed."""

    recipe: Recipe
    workspace: str
    root: str
    files: Collection[str]
    scratch: str

    def path(self, *parts: str) -> str:
        """Returns the absolute path of something in the project's folder."""
        return os.path.normpath(os.path.join(self.workspace, self.root, *parts))


class Variant(NamedTuple):
    """Additions to a recipe's command."""

    arguments: tuple[str, ...] = ()
    env: Mapping[str, str] = MappingProxyType({})
    scratch_files: Mapping[str, str] = MappingProxyType({})
    notices: tuple[str, ...] = ()


def _typescript(site: Site) -> Variant:
    """Refers to every tsconfig from one of our own, so no package manager need list them."""
    prefix = join(site.root, "")
    suffixes = (*endings(site.recipe.sources), "sconfig.json")
    excluded = Patterns(site.recipe.exclude)
    own = [p[len(prefix) :] for p in site.files if p.startswith(prefix) and p.endswith(suffixes)]
    own += [name for name in ("tsconfig.json", "jsconfig.json") if os.path.isfile(site.path(name))]
    own = sorted(path for path in set(own) if not excluded.matches(path))
    typed = {parent(path) for path in own if basename(path) == "tsconfig.json"}
    untyped = {parent(path) for path in own if basename(path) == "jsconfig.json"} - typed
    loose: dict[str | None, list[str]] = {}
    for path in own:
        owner = next((f for f in ancestors(parent(path)) if f in typed or f in untyped), None)
        if owner not in typed and not path.endswith((".json", ".min.js")):
            loose.setdefault(owner, []).append(site.path(path))
    configs = {
        os.path.join(site.scratch, f"tsconfig.{number}.json"): _loose_config(site, owner, sources)
        for number, (owner, sources) in enumerate(loose.items())
    }
    projects = [site.path(folder) for folder in sorted(typed, reverse=True) if not is_aside(folder)]
    solution = os.path.join(site.scratch, "tsconfig.json")
    configs[solution] = {"files": [], "references": [{"path": p} for p in [*projects, *configs]]}
    return Variant((solution,), scratch_files={p: json.dumps(c) for p, c in configs.items()})


def _loose_config(site: Site, jsconfig_folder: str | None, sources: list[str]) -> Table:
    """Returns a tsconfig for sources that have none. `--infer-tsconfig` would leave one behind."""
    homes = ancestors(join(site.root, jsconfig_folder) if jsconfig_folder else site.root)
    types = [os.path.join(site.workspace, home, "node_modules", "@types") for home in homes]
    options: Table = {"allowJs": True, "noEmit": True, "typeRoots": types}
    config: Table = {"files": sources, "include": []}
    if jsconfig_folder is None:
        return config | {"compilerOptions": _JAVASCRIPT_OPTIONS | options}
    base = site.path(jsconfig_folder, "jsconfig.json")
    return config | {"extends": base, "compilerOptions": options}


def _python(site: Site) -> Variant:
    version = ("--project-version", _python_version(site))
    candidates = environment_candidates(site.workspace, "", site.root)
    folders = [os.path.join(site.workspace, candidate) for candidate in candidates]
    environment = next(filter(is_environment, folders), None)
    listing = os.path.join(site.scratch, "environment.json")
    arguments = (*version, "--environment", listing)
    if environment:
        programs = os.path.join(environment, "Scripts" if os.name == "nt" else "bin")
        path = os.pathsep.join([programs, *os.get_exec_path()])
        # Left to itself scip-python asks pip, and an environment made by uv has no pip.
        packages = json.dumps(installed_packages(environment))
        return Variant(arguments, {"PATH": path, "VIRTUAL_ENV": environment}, {listing: packages})
    if shutil.which("pip3") or shutil.which("pip"):
        return Variant(version)
    notice = "Found no virtual environment and no pip, so other packages' symbols go unnamed."
    return Variant(arguments, scratch_files={listing: "[]"}, notices=(notice,))


def _python_version(site: Site) -> str:
    """With no version scip-python puts HEAD's hash in each symbol, and fails if there is none."""
    for folder in ancestors(site.root):
        path = os.path.join(site.workspace, folder, "pyproject.toml")
        if project := parse_toml(read_text(path)):
            sections = (table(project, "project"), table(project, "tool", "poetry"))
            for version in strings([section.get("version") for section in sections]):
                if version and version.isprintable():
                    return version
            break
    return "0.0.0"


def _clang(site: Site) -> Variant:
    for name in site.recipe.local_state:
        if os.path.isfile(site.path(name)):
            return Variant((f"--compdb-path={name}",))
    raise BuildError(
        f"scip-clang needs a compile_commands.json in {sanitise(site.path())} or its build folder."
        " With CMake, run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    )


def _ruby(site: Site) -> Variant:
    return Variant(() if os.path.isfile(site.path("sorbet/config")) else (".",))


VARIANTS: dict[str, Callable[[Site], Variant]] = {
    "typescript": _typescript,
    "python": _python,
    "cpp": _clang,
    "ruby": _ruby,
}
