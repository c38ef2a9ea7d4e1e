"""Reads Python's import statements."""

import re
import sys
from collections.abc import Iterator
from itertools import accumulate

from scip_fresh.files.paths import join, parent
from scip_fresh.indexers.dependencies import InputFinder

_GAP = r"(?:[ \t]|\\\r?\n)"
_IMPORT = re.compile(
    rf"^[ \t]*+(?:from{_GAP}++([\w.]++){_GAP}*+)?import\b{_GAP}*+"
    rf"(\((?:#.*+|[^()#])*+\)|(?:[\w.,*]|{_GAP})++)",
    re.MULTILINE,
)
_NAME = re.compile(r"(?:^|[(,])[\s\\]*+(?:#.*\s++)*+([\w.]++|\*)")
_DEEPEST = 4
_FORMS = (".py", ".pyi", "/__init__.py")


def imports(finder: InputFinder, source: str) -> Iterator[str]:
    """Yields the dotted name of each thing that a file imports. A relative one starts with dots."""
    for module, names in _IMPORT.findall(finder.peek(source)):
        start = f"{module}." if module.strip(".") else module
        yield from (start + name for name in _NAME.findall(names))


def await_generated(finder: InputFinder, folder: str) -> None:
    """Notes where each import that resolves to no source would, once something generates it."""
    sources = finder.sources(folder)
    packages = {above for held in set(map(parent, sources)) for above in finder.upwards(held)}
    for source in sources:
        for name in set(imports(finder, source)):
            parts = name.lstrip(".").split(".")
            if dots := len(name) - len(name.lstrip(".")):
                bases = [join(source, "/".join([".."] * dots))]
            elif parts[0] in sys.stdlib_module_names:
                continue
            else:
                bases = [folder, join(folder, "src"), parent(source)]
            missing = [_missing(finder, packages, base, parts) for base in bases]
            if all(missing):
                finder.awaited.update(*missing)


def _missing(finder: InputFinder, packages: set[str], base: str, parts: list[str]) -> list[str]:
    """Returns the files that could supply the first part that is not there, if any is not."""
    for depth, part in enumerate(parts):
        base = join(base, part)
        if base in packages:
            continue
        if part == "*" or any(finder.is_ordinary_source(base + form) for form in _FORMS):
            break
        stems = accumulate(parts[depth + 1 : depth + _DEEPEST], join, initial=base)
        return [stem + form for stem in stems for form in _FORMS]
    return []
