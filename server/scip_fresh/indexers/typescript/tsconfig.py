"""Follows a tsconfig's `extends`, references and search paths."""

from typing import NamedTuple

from scip_fresh.files.manifests import Table, parse_json, strings, strings_below, table
from scip_fresh.files.paths import is_at_or_below, join, parent
from scip_fresh.indexers.dependencies import InputFinder


class Alias(NamedTuple):
    """An entry of `paths`: imports that match `pattern` are looked up as `target` in `base`."""

    pattern: str
    base: str
    target: str


class _Setting(NamedTuple):
    # The folder of the file that gave the value, which is what its paths are relative to.
    folder: str
    value: object


def read_tsconfig(finder: InputFinder, path: str) -> None:
    """Records the files that a tsconfig extends and the folders that it compiles or refers to."""
    folder = parent(path)
    settings = _settings(finder, path)
    for key in ("include", "files", "rootDirs", "typeRoots"):
        base, value = settings.get(key, _Setting(folder, None))
        for target in strings(value):
            if "node_modules" not in target:
                finder.depend(base, _expand(finder, folder, target))
    for target in strings_below(_load(finder, path).get("references"), "path"):
        linked = finder.resolve(folder, target)
        linked = linked if linked.endswith(".json") else join(linked, "tsconfig.json")
        finder.depend(parent(linked))
        finder.follow(read_tsconfig, linked)
    # A shared base lists every sibling, so its aliases count only once they are imported.
    if "paths" in settings and is_at_or_below(settings["paths"].folder, finder.root):
        for alias in aliases(finder, path):
            if alias.pattern != "*" and "node_modules" not in alias.target:
                target = finder.resolve(alias.base, alias.target)
                finder.depend("", parent(target) if finder.is_file(target) else target)


def aliases(finder: InputFinder, path: str) -> list[Alias]:
    """Returns where a tsconfig sends imports that are not relative."""
    settings = _settings(finder, path)
    base, paths = settings.get("paths", _Setting("", None))
    found = []
    if "baseUrl" in settings:
        for url in strings(settings["baseUrl"].value):
            base = finder.resolve(settings["baseUrl"].folder, _expand(finder, parent(path), url))
            found.append(Alias("*", base, "*"))
    for pattern, targets in table(paths).items():
        found += [Alias(pattern, base, _expand(finder, parent(path), t)) for t in strings(targets)]
    return found


def _settings(finder: InputFinder, path: str) -> dict[str, _Setting]:
    """Returns the settings in force: a file's own win, then those of its later bases."""
    settings: dict[str, _Setting] = {}
    pending, seen = [path], set()
    while pending:
        path = pending.pop()
        if path in seen:
            continue
        seen.add(path)
        config = _load(finder, path)
        for key, value in (config | table(config, "compilerOptions")).items():
            settings.setdefault(key, _Setting(parent(path), value))
        for target in strings(config.get("extends")):
            pending += _find_base(finder, parent(path), target)
    return settings


def _find_base(finder: InputFinder, folder: str, target: str) -> list[str]:
    """Every place tried is an input, since a file that appears there would be the base."""
    if target.startswith((".", "/")) or target[1:2] == ":":
        stems = [finder.resolve(folder, target)]
    else:
        stems = [finder.resolve(up, f"node_modules/{target}") for up in finder.upwards(folder)]
        finder.visit(_use_package_of, target)
    for stem in stems:
        candidates = [stem]
        if not stem.endswith(".json"):
            named = strings(_load(finder, join(stem, "package.json")).get("tsconfig"))
            candidates += [f"{stem}.json", *(finder.resolve(stem, name) for name in named)]
            candidates.append(join(stem, "tsconfig.json"))
        for candidate in candidates:
            finder.files.add(candidate)
            if finder.is_file(candidate):
                return [finder.resolve("", candidate, real=True)]
    return []


def _use_package_of(finder: InputFinder, target: str) -> None:
    """A package's `exports` may send `target` to any of its files."""
    package = package_name(target)
    for above in finder.upwards(finder.root):
        folder = finder.resolve(above, f"node_modules/{package}")
        exports = _load(finder, join(folder, "package.json")).get("exports")
        for name in strings_below(table(exports).get("." + target.removeprefix(package))):
            _settings(finder, finder.resolve(folder, name, real=True))


def package_name(specifier: str) -> str:
    """Returns `@a/b` for `@a/b/c`, and `a` for `a/b`."""
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])


def _expand(finder: InputFinder, folder: str, target: str) -> str:
    return target.replace("${configDir}", finder.absolute(folder))


def _load(finder: InputFinder, path: str) -> Table:
    return finder.once(_parse, path)


def _parse(finder: InputFinder, path: str) -> Table:
    return table(parse_json(finder.read(path)))
