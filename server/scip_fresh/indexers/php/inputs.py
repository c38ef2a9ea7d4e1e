"""Follows the path repositories of a Composer package."""

import glob

from scip_fresh.files.manifests import Table, items, parse_json, strings, table
from scip_fresh.files.paths import join, parent
from scip_fresh.indexers.input_finder import InputFinder


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the manifests in and below a folder that the project uses."""
    finder.read_markers(folder, ("composer.json",), _read_composer)


def _read_composer(finder: InputFinder, path: str) -> None:
    """Reads a composer.json. Of the packages that a wildcard offers, the required ones count."""
    folder = parent(path)
    manifest = table(parse_json(finder.read(path)))
    for target in strings(list(table(manifest, "autoload", "psr-4").values())):
        finder.depend(folder, target)
    listed = manifest.get("repositories")
    offered: dict[str, str] = {}
    for repository in map(table, [*items(listed), *table(listed).values()]):
        for url in strings(repository.get("url")) if repository.get("type") == "path" else []:
            if "*" not in url:
                finder.depend(folder, url)
            for match in glob.glob(finder.resolve(folder, url), root_dir=finder.workspace):
                package = _peek_composer(finder, finder.resolve("", match))
                offered |= dict.fromkeys(strings(package.get("name")), finder.resolve("", match))
    required = [*table(manifest, "require"), *table(manifest, "require-dev")]
    while required:
        if (name := required.pop()) in offered:
            target = offered.pop(name)
            finder.depend(target)
            required += table(_peek_composer(finder, target), "require")


def _peek_composer(finder: InputFinder, folder: str) -> Table:
    return table(parse_json(finder.peek(join(folder, "composer.json"))))
