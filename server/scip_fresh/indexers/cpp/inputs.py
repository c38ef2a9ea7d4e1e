"""Follows the include folders of a compilation database."""

import re

from scip_fresh.files.manifests import text_of
from scip_fresh.files.paths import is_outside, join
from scip_fresh.files.reading import content_of
from scip_fresh.indexers.cpp.databases import databases
from scip_fresh.indexers.input_finder import InputFinder

_COMPILE_FOLDER = re.compile(r'"directory":\s*"([^"]+)"')
_COMPILE_INCLUDE = re.compile(r'[ "]-(?:I|isystem|iquote)(?:",\s*"| *)([^\s"]+)')
_LARGEST_DATABASE = 512 * 1024 * 1024


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the project's compilation database for include folders inside the workspace."""
    if folder != finder.root:
        return
    for name in databases(finder.absolute(folder))[:1]:
        finder.files.add(join(folder, name))
        text = text_of(content_of(finder.absolute(join(folder, name)), _LARGEST_DATABASE))
        # Each entry is one flat object, and patterns read a large database faster than a parser.
        includes = {
            (base, target)
            for entry in re.split(r"\},\s*\{", text)
            for base in _COMPILE_FOLDER.findall(entry)
            for target in _COMPILE_INCLUDE.findall(entry)
        }
        for base, target in includes:
            path = finder.resolve(finder.resolve(folder, base), target, real=True)
            if not is_outside(path):
                finder.depend(path)
