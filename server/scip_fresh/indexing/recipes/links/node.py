"""Follows a JavaScript or TypeScript project's packages and imports."""

import re
from collections.abc import Iterable

from scip_fresh.evidence.paths import join, parent
from scip_fresh.indexing.recipes.links.tsconfig import Alias, aliases, package_name
from scip_fresh.indexing.recipes.manifests import Table, parse_json, strings, strings_below, table
from scip_fresh.indexing.recipes.paths import endings, has_name, is_within
from scip_fresh.indexing.recipes.survey import Survey

_KINDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LOCAL = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?(?:/|$)|/))(.+)")
_RENAMED = re.compile(r"workspace:(@?[^@]+)@")
_EXTENSION = re.compile(r"\.[cm]?[jt]sx?$")
_IMPORT = re.compile(r"""(?:from|import|require|reference path=)[\s(]*["']([^"'\n]+)["']""")


def read_package(survey: Survey, path: str) -> None:
    """Reads a package.json for the dependencies that are folders of source."""
    folder = parent(path)
    manifest = table(parse_json(survey.read(path)))
    for kind in _KINDS:
        for name, version in table(manifest, kind).items():
            for spec in strings(version):
                if local := _LOCAL.match(spec):
                    survey.visit(_use_package, survey.resolve(folder, local[1]))
                else:
                    renamed = _RENAMED.match(spec)
                    _use_dependency(survey, folder, renamed[1] if renamed else name, spec)


def read_sources(survey: Survey, folder: str) -> None:
    """Reads the imports below `folder`, which can leave it with no manifest saying so."""
    for path in survey.sources(folder):
        survey.visit(_read_imports, path)


def _use_dependency(survey: Survey, folder: str, name: str, spec: str) -> None:
    workspace, bun = survey.once(_package_manager, folder)
    if bun is not None:
        # Bun leaves no record of an installation, so the packages themselves must tell.
        for home in (folder, bun):
            survey.files.add(survey.resolve(home, f"node_modules/{name}/package.json"))
    survey.once(_use_link, folder, name)
    if workspace or spec.startswith("workspace:"):
        for sibling in survey.once(_packages_by_name).get(name, []):
            survey.visit(_use_package, sibling)


def _use_link(survey: Survey, folder: str, name: str) -> None:
    """Follows an installed package that is really a link to a folder of source."""
    for above in survey.upwards(folder):
        installed = survey.resolve(above, f"node_modules/{name}")
        if survey.is_folder(installed):
            real = survey.resolve("", installed, real=True)
            if "node_modules" not in real.split("/"):
                survey.visit(_use_package, real)
            return


def _use_package(survey: Survey, folder: str) -> None:
    survey.depend(folder)
    # Imports resolve to a package's built files, which git ignores and a build changes.
    manifest = _peek_package(survey, folder)
    entries = [manifest.get(key) for key in ("types", "typings", "main", "exports")]
    for entry in strings_below(entries):
        if "*" not in entry and has_name(entry, survey.recipe.sources):
            declarations = re.sub(r"\.([cm]?)js$", r".d.\1ts", entry)
            survey.files.update(survey.resolve(folder, name) for name in (entry, declarations))


def _read_imports(survey: Survey, path: str) -> None:
    folder = parent(path)
    for specifier in set(_IMPORT.findall(survey.peek(path))):
        if not specifier.startswith("."):
            survey.once(_use_bare_import, survey.once(_home, folder), specifier)
        elif not _is_ordinary(survey, join(folder, specifier)):  # Most are, and cost no more.
            survey.once(_use_module, survey.resolve(folder, specifier))


def _use_bare_import(survey: Survey, home: str, specifier: str) -> None:
    for alias in survey.once(_aliases_in, home):
        start, star, end = alias.pattern.partition("*")
        if specifier == start or (star and specifier.startswith(start)):
            target = alias.target.replace("*", specifier[len(start) :].removesuffix(end))
            # An alias that matches everything is only tried, before the installed packages.
            use = _use_module if start else _try_module
            survey.once(use, survey.resolve(alias.base, target))
    survey.once(_use_link, home, package_name(specifier))


def _use_module(survey: Survey, stem: str) -> None:
    """Follows an import that must resolve at `stem`, if not now then once something is built."""
    survey.once(_try_module, stem)
    tried = _module_files(survey, stem)
    if not survey.is_file(stem) and not any(map(survey.is_file, tried)):
        survey.files.update(tried)


def _try_module(survey: Survey, stem: str) -> None:
    for path in filter(survey.is_file, _module_files(survey, stem)):
        # The file is named in case git ignores it.
        survey.files.add(path)
        survey.follow(_read_imports, path)
        # The whole of an ancestor would bring in every sibling.
        if not survey.covers(path) and not is_within(survey.root, parent(path)):
            survey.depend(parent(path))


def _module_files(survey: Survey, stem: str) -> list[str]:
    """Returns the files that an import may mean, or none if it means an ordinary source."""
    skipped = "node_modules" in stem.split("/") or _is_ordinary(survey, stem)
    return [] if skipped else list(_spellings(survey, stem))


def _is_ordinary(survey: Survey, stem: str) -> bool:
    return any(map(survey.is_ordinary_source, _spellings(survey, stem)))


def _spellings(survey: Survey, stem: str) -> Iterable[str]:
    if stem.endswith(".json"):
        return [stem]
    # TypeScript reads `./a.js` as `./a.ts`.
    stems = (_EXTENSION.sub("", stem), join(stem, "index"))
    suffixes = (*endings(survey.recipe.sources), ".d.ts")
    return (start + suffix for start in stems for suffix in suffixes)


def _home(survey: Survey, folder: str) -> str:
    """Returns the nearest folder with a manifest."""
    names = survey.recipe.markers
    homes = (f for f in survey.upwards(folder) if any(survey.is_file(join(f, n)) for n in names))
    return next(homes, survey.root)


def _aliases_in(survey: Survey, home: str) -> list[Alias]:
    """A dependency's sources are compiled with the project's aliases as well as its own."""
    folders = {survey.root, *filter(survey.covers, survey.upwards(home))}
    configs = [join(f, name) for f in folders for name in ("tsconfig.json", "jsconfig.json")]
    return [alias for path in filter(survey.is_file, configs) for alias in aliases(survey, path)]


def _packages_by_name(survey: Survey) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for folder in set(map(parent, survey.markers(""))):
        for name in strings(_peek_package(survey, folder).get("name")):
            found.setdefault(name, []).append(folder)
    return found


def _package_manager(survey: Survey, folder: str) -> tuple[bool, str | None]:
    """Returns whether `folder` is in a workspace of packages, and where Bun installs for it."""
    workspace, bun = False, None
    for above in survey.upwards(folder):
        workspace |= survey.is_file(join(above, "pnpm-workspace.yaml"))
        workspace |= "workspaces" in _peek_package(survey, above)
        if any(survey.is_file(join(above, name)) for name in ("bun.lock", "bun.lockb")):
            bun = above
    return workspace, bun


def _peek_package(survey: Survey, folder: str) -> Table:
    return table(parse_json(survey.peek(join(folder, "package.json"))))
