"""Follows a JavaScript or TypeScript project's packages and imports."""

import re
from collections.abc import Iterable

from scip_fresh.files.manifests import Table, parse_json, strings, strings_below, table
from scip_fresh.files.paths import is_at_or_below, join, parent
from scip_fresh.indexers.dependencies import InputFinder
from scip_fresh.indexers.names import endings, has_name
from scip_fresh.indexers.typescript.tsconfig import Alias, aliases, package_name, read_tsconfig

_KINDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LOCAL = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?(?:/|$)|/))(.+)")
_RENAMED = re.compile(r"workspace:(@?[^@]+)@")
_EXTENSION = re.compile(r"\.[cm]?[jt]sx?$")
_IMPORT = re.compile(r"""(?:from|import|require|reference path=)[\s(]*["']([^"'\n]+)["']""")


def read_package(finder: InputFinder, path: str) -> None:
    """Reads a package.json for the dependencies that are folders of source."""
    folder = parent(path)
    manifest = table(parse_json(finder.read(path)))
    for kind in _KINDS:
        for name, version in table(manifest, kind).items():
            for spec in strings(version):
                if local := _LOCAL.match(spec):
                    finder.visit(_use_package, finder.resolve(folder, local[1]))
                else:
                    renamed = _RENAMED.match(spec)
                    _use_dependency(finder, folder, renamed[1] if renamed else name, spec)


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the imports below `folder`, which can leave it with no manifest saying so."""
    finder.read_markers(folder, ("package.json",), read_package)
    finder.read_markers(folder, ("tsconfig.json", "jsconfig.json"), read_tsconfig)
    for path in finder.sources(folder):
        finder.visit(_read_imports, path)


def _use_dependency(finder: InputFinder, folder: str, name: str, spec: str) -> None:
    workspace, bun = finder.once(_package_manager, folder)
    if bun is not None:
        # Bun leaves no record of an installation, so the packages themselves must tell.
        for home in (folder, bun):
            finder.files.add(finder.resolve(home, f"node_modules/{name}/package.json"))
    finder.once(_use_link, folder, name)
    if workspace or spec.startswith("workspace:"):
        for sibling in finder.once(_packages_by_name).get(name, []):
            finder.visit(_use_package, sibling)


def _use_link(finder: InputFinder, folder: str, name: str) -> None:
    """Follows an installed package that is really a link to a folder of source."""
    for above in finder.upwards(folder):
        installed = finder.resolve(above, f"node_modules/{name}")
        if finder.is_folder(installed):
            real = finder.resolve("", installed, real=True)
            if "node_modules" not in real.split("/"):
                finder.visit(_use_package, real)
            return


def _use_package(finder: InputFinder, folder: str) -> None:
    finder.depend(folder)
    # Imports resolve to a package's built files, which git ignores and a build changes.
    manifest = _peek_package(finder, folder)
    entries = [manifest.get(key) for key in ("types", "typings", "main", "exports")]
    for entry in strings_below(entries):
        if "*" not in entry and has_name(entry, finder.recipe.sources):
            declarations = re.sub(r"\.([cm]?)js$", r".d.\1ts", entry)
            finder.files.update(finder.resolve(folder, name) for name in (entry, declarations))


def _read_imports(finder: InputFinder, path: str) -> None:
    folder = parent(path)
    for specifier in set(_IMPORT.findall(finder.peek(path))):
        if not specifier.startswith("."):
            finder.once(_use_bare_import, finder.once(_home, folder), specifier)
        elif not _is_ordinary(finder, join(folder, specifier)):  # Most are, and cost no more.
            finder.once(_use_module, finder.resolve(folder, specifier))


def _use_bare_import(finder: InputFinder, home: str, specifier: str) -> None:
    for alias in finder.once(_aliases_in, home):
        start, star, end = alias.pattern.partition("*")
        if specifier == start or (star and specifier.startswith(start)):
            target = alias.target.replace("*", specifier[len(start) :].removesuffix(end))
            # An alias that matches everything is only tried, before the installed packages.
            use = _use_module if start else _try_module
            finder.once(use, finder.resolve(alias.base, target))
    finder.once(_use_link, home, package_name(specifier))


def _use_module(finder: InputFinder, stem: str) -> None:
    """Follows an import that must resolve at `stem`, if not now then once something is built."""
    finder.once(_try_module, stem)
    tried = _module_files(finder, stem)
    if not finder.is_file(stem) and not any(map(finder.is_file, tried)):
        finder.files.update(tried)


def _try_module(finder: InputFinder, stem: str) -> None:
    for path in filter(finder.is_file, _module_files(finder, stem)):
        # The file is named in case git ignores it.
        finder.files.add(path)
        finder.follow(_read_imports, path)
        # The whole of an ancestor would bring in every sibling.
        if not finder.covers(path) and not is_at_or_below(finder.root, parent(path)):
            finder.depend(parent(path))


def _module_files(finder: InputFinder, stem: str) -> list[str]:
    """Returns the files that an import may mean, or none if it means an ordinary source."""
    skipped = "node_modules" in stem.split("/") or _is_ordinary(finder, stem)
    return [] if skipped else list(_spellings(finder, stem))


def _is_ordinary(finder: InputFinder, stem: str) -> bool:
    return any(map(finder.is_ordinary_source, _spellings(finder, stem)))


def _spellings(finder: InputFinder, stem: str) -> Iterable[str]:
    if stem.endswith(".json"):
        return [stem]
    # TypeScript reads `./a.js` as `./a.ts`.
    stems = (_EXTENSION.sub("", stem), join(stem, "index"))
    suffixes = (*endings(finder.recipe.sources), ".d.ts")
    return (start + suffix for start in stems for suffix in suffixes)


def _home(finder: InputFinder, folder: str) -> str:
    """Returns the nearest folder with a manifest."""
    names = finder.recipe.markers
    homes = (f for f in finder.upwards(folder) if any(finder.is_file(join(f, n)) for n in names))
    return next(homes, finder.root)


def _aliases_in(finder: InputFinder, home: str) -> list[Alias]:
    """A dependency's sources are compiled with the project's aliases as well as its own."""
    folders = {finder.root, *filter(finder.covers, finder.upwards(home))}
    configs = [join(f, name) for f in folders for name in ("tsconfig.json", "jsconfig.json")]
    return [alias for path in filter(finder.is_file, configs) for alias in aliases(finder, path)]


def _packages_by_name(finder: InputFinder) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for folder in set(map(parent, finder.markers(""))):
        for name in strings(_peek_package(finder, folder).get("name")):
            found.setdefault(name, []).append(folder)
    return found


def _package_manager(finder: InputFinder, folder: str) -> tuple[bool, str | None]:
    """Returns whether `folder` is in a workspace of packages, and where Bun installs for it."""
    workspace, bun = False, None
    for above in finder.upwards(folder):
        workspace |= finder.is_file(join(above, "pnpm-workspace.yaml"))
        workspace |= "workspaces" in _peek_package(finder, above)
        if any(finder.is_file(join(above, name)) for name in ("bun.lock", "bun.lockb")):
            bun = above
    return workspace, bun


def _peek_package(finder: InputFinder, folder: str) -> Table:
    return table(parse_json(finder.peek(join(folder, "package.json"))))
