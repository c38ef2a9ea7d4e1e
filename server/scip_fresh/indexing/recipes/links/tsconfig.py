"""Follows a tsconfig's `extends`, references and search paths."""

from typing import NamedTuple

from scip_fresh.evidence.paths import join, parent
from scip_fresh.indexing.recipes.manifests import Table, parse_json, strings, strings_below, table
from scip_fresh.indexing.recipes.paths import is_within
from scip_fresh.indexing.recipes.survey import Survey


class Alias(NamedTuple):
    """An entry of `paths`: imports that match `pattern` are looked up as `target` in `base`."""

    pattern: str
    base: str
    target: str


class _Setting(NamedTuple):
    # The folder of the file that gave the value, which is what its paths are relative to.
    folder: str
    value: object


def read_tsconfig(survey: Survey, path: str) -> None:
    """Records the files that a tsconfig extends and the folders that it compiles or refers to."""
    folder = parent(path)
    settings = _settings(survey, path)
    for key in ("include", "files", "rootDirs", "typeRoots"):
        base, value = settings.get(key, _Setting(folder, None))
        for target in strings(value):
            if "node_modules" not in target:
                survey.depend(base, _expand(survey, folder, target))
    for target in strings_below(_load(survey, path).get("references"), "path"):
        linked = survey.resolve(folder, target)
        linked = linked if linked.endswith(".json") else join(linked, "tsconfig.json")
        survey.depend(parent(linked))
        survey.follow(read_tsconfig, linked)
    # A shared base lists every sibling, so its aliases count only once they are imported.
    if "paths" in settings and is_within(settings["paths"].folder, survey.root):
        for alias in aliases(survey, path):
            if alias.pattern != "*" and "node_modules" not in alias.target:
                target = survey.resolve(alias.base, alias.target)
                survey.depend("", parent(target) if survey.is_file(target) else target)


def aliases(survey: Survey, path: str) -> list[Alias]:
    """Returns where a tsconfig sends imports that are not relative."""
    settings = _settings(survey, path)
    base, paths = settings.get("paths", _Setting("", None))
    found = []
    if "baseUrl" in settings:
        for url in strings(settings["baseUrl"].value):
            base = survey.resolve(settings["baseUrl"].folder, _expand(survey, parent(path), url))
            found.append(Alias("*", base, "*"))
    for pattern, targets in table(paths).items():
        found += [Alias(pattern, base, _expand(survey, parent(path), t)) for t in strings(targets)]
    return found


def _settings(survey: Survey, path: str) -> dict[str, _Setting]:
    """Returns the settings in force: a file's own win, then those of its later bases."""
    settings: dict[str, _Setting] = {}
    pending, seen = [path], set()
    while pending:
        path = pending.pop()
        if path in seen:
            continue
        seen.add(path)
        config = _load(survey, path)
        for key, value in (config | table(config, "compilerOptions")).items():
            settings.setdefault(key, _Setting(parent(path), value))
        for target in strings(config.get("extends")):
            pending += _find_base(survey, parent(path), target)
    return settings


def _find_base(survey: Survey, folder: str, target: str) -> list[str]:
    """Every place tried is an input, since a file that appears there would be the base."""
    if target.startswith((".", "/")) or target[1:2] == ":":
        stems = [survey.resolve(folder, target)]
    else:
        stems = [survey.resolve(up, f"node_modules/{target}") for up in survey.upwards(folder)]
        survey.visit(_use_package_of, target)
    for stem in stems:
        candidates = [stem]
        if not stem.endswith(".json"):
            named = strings(_load(survey, join(stem, "package.json")).get("tsconfig"))
            candidates += [f"{stem}.json", *(survey.resolve(stem, name) for name in named)]
            candidates.append(join(stem, "tsconfig.json"))
        for candidate in candidates:
            survey.files.add(candidate)
            if survey.is_file(candidate):
                return [survey.resolve("", candidate, real=True)]
    return []


def _use_package_of(survey: Survey, target: str) -> None:
    """A package's `exports` may send `target` to any of its files."""
    package = package_name(target)
    for above in survey.upwards(survey.root):
        folder = survey.resolve(above, f"node_modules/{package}")
        exports = _load(survey, join(folder, "package.json")).get("exports")
        for name in strings_below(table(exports).get("." + target.removeprefix(package))):
            _settings(survey, survey.resolve(folder, name, real=True))


def package_name(specifier: str) -> str:
    """Returns `@a/b` for `@a/b/c`, and `a` for `a/b`."""
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])


def _expand(survey: Survey, folder: str, target: str) -> str:
    return target.replace("${configDir}", survey.absolute(folder))


def _load(survey: Survey, path: str) -> Table:
    return survey.once(_parse, path)


def _parse(survey: Survey, path: str) -> Table:
    return table(parse_json(survey.read(path)))
