"""What each indexer must be told about the shape of the project at hand."""

import os
from collections.abc import Callable

from scip_fresh.indexing.recipes.catalog import BAZEL_MARKERS
from scip_fresh.indexing.recipes.python import python
from scip_fresh.indexing.recipes.site import Site, Variant
from scip_fresh.indexing.recipes.typescript import typescript
from scip_fresh.model.errors import BuildError
from scip_fresh.model.text import sanitise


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
    "python": python,
    "cpp": _clang,
    "java": _java,
    "ruby": _ruby,
    "dart": _dart,
}
