"""Follows the files that Rust sources name, of which Cargo knows nothing."""

import re

from scip_fresh.files.paths import is_at_or_below, join, parent
from scip_fresh.indexers.input_finder import InputFinder

_INCLUDED = re.compile(r'(?:#\[(?:cfg_attr\(.*, *)?path\s*=|include!\s*\()\s*"([^"\n]+)"')
_MODULE = re.compile(r"\bmod\s++(?:r#)?(\w++)\s*+;")


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the sources below `folder` for modules that git ignores, `#[path]` and `include!`."""
    for path in finder.sources(folder):
        finder.visit(_read_source, path)


def _read_source(finder: InputFinder, path: str) -> None:
    text = finder.peek(path)
    for module in _MODULE.findall(text):
        homes = parent(path), path.removesuffix(".rs")
        tried = [join(home, module + form) for home in homes for form in (".rs", "/mod.rs")]
        if not any(map(finder.is_ordinary_source, tried)):
            finder.awaited.update(tried)
    for target in _INCLUDED.findall(text):
        included = finder.resolve(parent(path), target)
        finder.files.add(included)
        finder.follow(_read_source, included)
        # A module's own modules lie beside it, but an ancestor would bring in every sibling.
        if not is_at_or_below(finder.root, parent(included)):
            finder.depend(parent(included))
