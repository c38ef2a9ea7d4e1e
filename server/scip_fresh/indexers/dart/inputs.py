"""Follows the path and workspace dependencies of a Dart package."""

import re

from scip_fresh.files.paths import join, parent
from scip_fresh.indexers.input_finder import InputFinder

_PUB_PATH = re.compile(r"""[ \t{,]path:[ \t]*["']?([^\s"'#,}^<>][^\n"'#,}]*)""")
_PUB_VERSION = re.compile(r"any|\d+\.\d+\.\d+\S*")
_IN_A_WORKSPACE = re.compile(r"^(?:resolution: *workspace|workspace:)", re.MULTILINE)
_NAME = re.compile(r"""^name: *["']?(\w+)""", re.MULTILINE)
_KEY = re.compile(r"^ +(\w+):", re.MULTILINE)


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the manifests in and below a folder that the project uses."""
    finder.read_markers(folder, ("pubspec.yaml",), _read_pubspec)


def _read_pubspec(finder: InputFinder, path: str) -> None:
    """Reads a pubspec.yaml and its overrides."""
    folder = parent(path)
    text = finder.read(path) + "\n" + finder.read(join(folder, "pubspec_overrides.yaml"))
    for target in map(str.strip, _PUB_PATH.findall(re.sub(r"#.*", "", text))):
        # A popular package is itself named `path`.
        if not _PUB_VERSION.fullmatch(target):
            finder.depend(folder, target)
    if _IN_A_WORKSPACE.search(text):
        siblings = finder.once(_packages)
        for name in siblings.keys() & _KEY.findall(text):
            finder.depend(siblings[name])


def _packages(finder: InputFinder) -> dict[str, str]:
    """Returns the folder of each package. Those of one pub workspace need only name each other."""
    paths = finder.markers("")
    return {name: parent(path) for path in paths for name in _NAME.findall(finder.peek(path))}
