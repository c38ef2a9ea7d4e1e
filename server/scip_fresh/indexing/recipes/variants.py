"""What each indexer must be told about the shape of the project at hand."""

import json
import os
import shutil
from collections.abc import Callable

from scip_fresh.indexing.recipes.catalog import BAZEL_MARKERS
from scip_fresh.indexing.recipes.environments import (
    environment_candidates,
    installed_packages,
    is_environment,
)
from scip_fresh.indexing.recipes.manifests import parse_toml, read_text, strings, table
from scip_fresh.indexing.recipes.paths import upwards
from scip_fresh.indexing.recipes.site import Site, Variant
from scip_fresh.indexing.recipes.typescript import typescript
from scip_fresh.model.errors import BuildError
from scip_fresh.model.text import sanitise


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
    for folder in upwards(site.root):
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


def _java(site: Site) -> Variant:
    bazel = any(os.path.isfile(site.path(name)) for name in BAZEL_MARKERS)
    return Variant((f"--bazel-scip-java-binary={site.program}",) if bazel else ())


def _dart(site: Site) -> Variant:
    """The program is the SDK's. The indexer is a package in its cache."""
    default = r"%LOCALAPPDATA%\Pub\Cache" if os.name == "nt" else os.path.expanduser("~/.pub-cache")
    cache = os.environ.get("PUB_CACHE") or os.path.expandvars(default)
    lock = os.path.abspath(os.path.join(cache, "global_packages", "scip_dart", "pubspec.lock"))
    if os.path.isfile(lock):
        return Variant(identity=(lock,))
    return Variant(notices=(f"Found no scip_dart in the pub cache. Run: {site.recipe.install}",))


VARIANTS: dict[str, Callable[[Site], Variant]] = {
    "typescript": typescript,
    "python": _python,
    "cpp": _clang,
    "java": _java,
    "ruby": _ruby,
    "dart": _dart,
}
