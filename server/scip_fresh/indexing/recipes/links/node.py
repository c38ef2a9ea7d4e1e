"""Follows a JavaScript or TypeScript project's packages and imports."""

import re
from functools import lru_cache

from scip_fresh.indexing.recipes.links.tsconfig import Alias, aliases, package_name, read_tsconfig
from scip_fresh.indexing.recipes.manifests import Table, parse_json, strings, strings_below, table
from scip_fresh.indexing.recipes.paths import basename, endings, has_name, is_within, join, parent
from scip_fresh.indexing.recipes.survey import Survey

_KINDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LOCAL = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?(?:/|$)|/))(.+)")
_ALIASED = re.compile(r"workspace:(@?[^@]+)@")
_IMPORT = re.compile(r"""(?:from|import|require|reference path=)\s*\(?\s*["']([^"'\n]+)["']""")


def read_folder(survey: Survey, folder: str) -> None:
    """Reads the manifests and sources in and below `folder`."""
    markers = sorted(survey.markers(folder))
    for path in markers:
        survey.visit(_read_package if basename(path) == "package.json" else read_tsconfig, path)
    _follow_imports(survey, survey.named(folder, survey.recipe.sources))


def _read_package(survey: Survey, path: str) -> None:
    folder = parent(path)
    manifest = table(parse_json(survey.read(path)))
    for kind in _KINDS:
        for name, version in table(manifest, kind).items():
            for spec in strings(version):
                if local := _LOCAL.match(spec):
                    _use_package(survey, survey.resolve(folder, local[1]))
                else:
                    aliased = _ALIASED.match(spec)
                    _use_named(survey, folder, aliased[1] if aliased else name, spec)


def _use_named(survey: Survey, folder: str, name: str, spec: str = "") -> None:
    """Follows a package's name to the sibling that it stands for, if it stands for one."""
    upwards = survey.upwards(folder)
    for above in upwards:
        installed = survey.resolve(above, f"node_modules/{name}")
        if spec and _uses_bun(survey, above):
            # Bun leaves no record of an installation, so the packages themselves must tell.
            survey.use_file(join(installed, "package.json"))
        if survey.is_folder(installed):
            real = survey.resolve("", installed, real=True)
            if "node_modules" not in real.split("/"):
                _use_package(survey, real)
            return
    if spec.startswith("workspace:") or (spec and any(_is_workspace(survey, f) for f in upwards)):
        for sibling in _packages(survey).get(name, []):
            _use_package(survey, sibling)


def _use_package(survey: Survey, folder: str) -> None:
    survey.depend(folder, "")
    survey.visit(_read_entry_points, folder)


def _read_entry_points(survey: Survey, folder: str) -> None:
    """Imports resolve to a package's built files, which git ignores and a build changes."""
    manifest = _peek_package(survey, folder)
    entries = [manifest.get(key) for key in ("types", "typings", "main", "exports")]
    for entry in strings_below(entries):
        if "*" not in entry and has_name(entry, survey.recipe.sources):
            survey.use_file(survey.resolve(folder, entry))
            survey.use_file(survey.resolve(folder, re.sub(r"\.([cm]?)js$", r".d.\1ts", entry)))


def _follow_imports(survey: Survey, sources: list[str]) -> None:
    imports = {
        (parent(path), specifier)
        for path in sources
        for specifier in _IMPORT.findall(survey.peek(path))
    }
    for folder, specifier in sorted(imports):
        if specifier.startswith("."):
            _use_module(survey, survey.resolve(folder, specifier))
            continue
        home, known = _scope(survey, folder)
        for alias in known:
            start, star, end = alias.pattern.partition("*")
            if specifier == start or (star and specifier.startswith(start)):
                rest = specifier[len(start) :].removesuffix(end)
                _use_module(survey, survey.resolve(alias.base, alias.target.replace("*", rest)))
        survey.visit(_use_import, f"{home}\0{package_name(specifier)}")


def _use_import(survey: Survey, folder_and_name: str) -> None:
    folder, _, name = folder_and_name.partition("\0")
    _use_named(survey, folder, name)


def _use_module(survey: Survey, stem: str) -> None:
    if stem.endswith(".json"):
        survey.use_file(stem)
    elif not survey.covers(stem) and "node_modules" not in stem.split("/"):
        bare = re.sub(r"\.[cm]?jsx?$", "", stem)
        suffixes = (*endings(survey.recipe.sources), ".d.ts")
        tried = [stem, *(s + suffix for s in (bare, join(stem, "index")) for suffix in suffixes)]
        for path in filter(survey.is_file, tried):
            if not has_name(path, survey.recipe.sources):
                continue
            if is_within(survey.root, parent(path)):
                # The whole of an ancestor would bring in every sibling.
                survey.use_file(path)
                survey.visit(_read_source, path)
            else:
                survey.depend(parent(path), "")


def _read_source(survey: Survey, path: str) -> None:
    _follow_imports(survey, [path])


@lru_cache(maxsize=256)
def _scope(survey: Survey, folder: str) -> tuple[str, list[Alias]]:
    """Returns the nearest folder with a manifest, and the aliases that hold in `folder`."""
    homes = [
        above
        for above in survey.upwards(folder)
        if any(survey.is_file(join(above, name)) for name in survey.recipe.markers)
    ]
    configs = [
        join(home, name)
        for home in {*homes, survey.root}
        for name in ("tsconfig.json", "jsconfig.json")
        if survey.covers(home)
    ]
    known = [alias for path in configs if survey.is_file(path) for alias in aliases(survey, path)]
    return homes[0] if homes else folder, known


@lru_cache(maxsize=1)
def _packages(survey: Survey) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for folder in sorted(set(map(parent, survey.markers("")))):
        for name in strings(_peek_package(survey, folder).get("name")):
            found.setdefault(name, []).append(folder)
    return found


def _is_workspace(survey: Survey, folder: str) -> bool:
    pnpm = survey.is_file(join(folder, "pnpm-workspace.yaml"))
    return pnpm or "workspaces" in _peek_package(survey, folder)


def _uses_bun(survey: Survey, folder: str) -> bool:
    return any(survey.is_file(join(folder, name)) for name in ("bun.lock", "bun.lockb"))


def _peek_package(survey: Survey, folder: str) -> Table:
    return table(parse_json(survey.peek(join(folder, "package.json"))))
