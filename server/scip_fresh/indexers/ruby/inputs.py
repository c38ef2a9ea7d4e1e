"""Follows the path dependencies of a Gemfile."""

import re

from scip_fresh.files.paths import parent
from scip_fresh.indexers.input_finder import InputFinder

_GEM_PATH = re.compile(r"""\bpath(?::|[ \t]*=>)?[ \t(]*["']([^"'\n]+)""")
_GEMFILE = re.compile(r"""\beval_gemfile[ \t(]*["']([^"'\n]+)""")


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the manifests in and below a folder that the project uses."""
    finder.read_markers(folder, ("Gemfile",), _read_gemfile)


def _read_gemfile(finder: InputFinder, path: str) -> None:
    """Reads a Gemfile, and those that it evaluates."""
    text = re.sub(r"(?m)^[ \t]*#.*", "", finder.read(path))
    for target in _GEM_PATH.findall(text):
        finder.depend(parent(path), target)
    for target in _GEMFILE.findall(text):
        finder.follow(_read_gemfile, finder.resolve(parent(path), target))
