"""Follows the path dependencies of Go modules."""

import re

from scip_fresh.files.paths import join, parent
from scip_fresh.indexers.dependencies import InputFinder

_GO_PATH = r"""(?:"((?:\.|/)[^"\n]*)"|((?:\.|/)[^\s)]*))"""
_GO_REPLACE = re.compile(rf"=>[ \t]*{_GO_PATH}")
_GO_USE = re.compile(rf"^[ \t]*(?:use[ \t(]+)?{_GO_PATH}", re.MULTILINE)
_GO_MODULE = re.compile(r'^module[ \t"]+([^\s"]+)', re.MULTILINE)
_GO_IMPORT = re.compile(r'^[ \t]*(?:import[ \t(]+)?(?:[\w.]+[ \t]+)?"([^"\s]+)"', re.MULTILINE)


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the manifests in and below a folder that the project uses."""
    finder.read_markers(folder, ("go.mod",), _read_go_module)


def _read_go_module(finder: InputFinder, path: str) -> None:
    """Reads a go.mod, and the go.work above it."""
    folder = parent(path)
    for target in _go_paths(finder, path, _GO_REPLACE):
        finder.depend(target)
    for work in (join(above, "go.work") for above in finder.upwards(folder)):
        # A module may import any other in its go.work without requiring it.
        for target in _go_paths(finder, work, _GO_USE) + _go_paths(finder, work, _GO_REPLACE):
            if not finder.covers(target):
                for module in _GO_MODULE.findall(finder.peek(join(target, "go.mod"))):
                    imports = finder.once(_go_imports, folder)
                    if any(f"{name}/".startswith(f"{module}/") for name in imports):
                        finder.depend(target)


def _go_paths(finder: InputFinder, path: str, pattern: re.Pattern[str]) -> list[str]:
    text = re.sub(r"(?<!\S)//.*", "", finder.read(path))
    return [finder.resolve(parent(path), quoted or bare) for quoted, bare in pattern.findall(text)]


def _go_imports(finder: InputFinder, folder: str) -> set[str]:
    return {name for p in finder.sources(folder) for name in _GO_IMPORT.findall(finder.peek(p))}
