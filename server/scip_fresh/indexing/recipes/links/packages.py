"""Follows the path dependencies of Go modules, gems, Composer packages and Dart packages."""

import glob
import re

from scip_fresh.evidence.paths import join, parent
from scip_fresh.indexing.recipes.manifests import Table, items, parse_json, strings, table
from scip_fresh.indexing.recipes.survey import Survey

_GO_PATH = r"""(?:"((?:\.|/)[^"\n]*)"|((?:\.|/)[^\s)]*))"""
_GO_REPLACE = re.compile(rf"=>[ \t]*{_GO_PATH}")
_GO_USE = re.compile(rf"^[ \t]*(?:use[ \t(]+)?{_GO_PATH}", re.MULTILINE)
_GO_MODULE = re.compile(r'^module[ \t"]+([^\s"]+)', re.MULTILINE)
_GO_IMPORT = re.compile(r'^[ \t]*(?:import[ \t(]+)?(?:[\w.]+[ \t]+)?"([^"\s]+)"', re.MULTILINE)
_GEM_PATH = re.compile(r"""\bpath(?::|[ \t]*=>)?[ \t(]*["']([^"'\n]+)""")
_GEMFILE = re.compile(r"""\beval_gemfile[ \t(]*["']([^"'\n]+)""")
_PUB_PATH = re.compile(r"""[ \t{,]path:[ \t]*["']?([^\s"'#,}^<>][^\n"'#,}]*)""")
_PUB_VERSION = re.compile(r"any|\d+\.\d+\.\d+\S*")


def read_go_module(survey: Survey, path: str) -> None:
    """Reads a go.mod, and the go.work above it."""
    folder = parent(path)
    for target in _go_paths(survey, path, _GO_REPLACE):
        survey.depend(target)
    for work in (join(above, "go.work") for above in survey.upwards(folder)):
        # A module may import any other in its go.work without requiring it.
        for target in _go_paths(survey, work, _GO_USE) + _go_paths(survey, work, _GO_REPLACE):
            if not survey.covers(target):
                for module in _GO_MODULE.findall(survey.peek(join(target, "go.mod"))):
                    imports = survey.once(_go_imports, folder)
                    if any(f"{name}/".startswith(f"{module}/") for name in imports):
                        survey.depend(target)


def read_gemfile(survey: Survey, path: str) -> None:
    """Reads a Gemfile, and those that it evaluates."""
    text = re.sub(r"(?m)^[ \t]*#.*", "", survey.read(path))
    for target in _GEM_PATH.findall(text):
        survey.depend(parent(path), target)
    for target in _GEMFILE.findall(text):
        survey.follow(read_gemfile, survey.resolve(parent(path), target))


def read_composer(survey: Survey, path: str) -> None:
    """Reads a composer.json. Of the packages that a wildcard offers, the required ones count."""
    folder = parent(path)
    manifest = table(parse_json(survey.read(path)))
    for target in strings(list(table(manifest, "autoload", "psr-4").values())):
        survey.depend(folder, target)
    listed = manifest.get("repositories")
    offered: dict[str, str] = {}
    for repository in map(table, [*items(listed), *table(listed).values()]):
        for url in strings(repository.get("url")) if repository.get("type") == "path" else []:
            if "*" not in url:
                survey.depend(folder, url)
            for match in glob.glob(survey.resolve(folder, url), root_dir=survey.workspace):
                package = _peek_composer(survey, survey.resolve("", match))
                offered |= dict.fromkeys(strings(package.get("name")), survey.resolve("", match))
    required = [*table(manifest, "require"), *table(manifest, "require-dev")]
    while required:
        if (name := required.pop()) in offered:
            target = offered.pop(name)
            survey.depend(target)
            required += table(_peek_composer(survey, target), "require")


def read_pubspec(survey: Survey, path: str) -> None:
    """Reads a pubspec.yaml and its overrides."""
    folder = parent(path)
    text = survey.read(path) + "\n" + survey.read(join(folder, "pubspec_overrides.yaml"))
    for target in map(str.strip, _PUB_PATH.findall(re.sub(r"#.*", "", text))):
        # A popular package is itself named `path`.
        if not _PUB_VERSION.fullmatch(target):
            survey.depend(folder, target)


def _go_paths(survey: Survey, path: str, pattern: re.Pattern[str]) -> list[str]:
    text = re.sub(r"(?<!\S)//.*", "", survey.read(path))
    return [survey.resolve(parent(path), quoted or bare) for quoted, bare in pattern.findall(text)]


def _go_imports(survey: Survey, folder: str) -> set[str]:
    return {name for p in survey.sources(folder) for name in _GO_IMPORT.findall(survey.peek(p))}


def _peek_composer(survey: Survey, folder: str) -> Table:
    return table(parse_json(survey.peek(join(folder, "composer.json"))))
