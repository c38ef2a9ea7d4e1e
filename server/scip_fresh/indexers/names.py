"""What a path's name and place say about it."""

import re
from functools import cache

_FOREIGN_NAMES = (
    r"_*(?:test[-_]?)?fixtures?_*|_*test[-_]?data_*|_?vendor|vendored|third[-_]?party|3rdparty"
    r"|node_modules|bower_components|site-packages|\.?venv"
)
# The names are lowered instead of these ignoring case, which takes 5 ms more to compile.
_FOREIGN = re.compile(rf"(?:^|/)(?:{_FOREIGN_NAMES})(?:/|$)")
_ASIDE = re.compile(r"(?:^|/)(?:__mocks__|_?examples?|samples?|\.[^/]*)(?:/|$)")


def is_foreign(folder: str) -> bool:
    """Returns whether `folder` holds test data or someone else's code, which needs no document."""
    return _FOREIGN.search(folder.lower()) is not None


def is_aside(folder: str) -> bool:
    """Returns whether a marker here makes no project: it is foreign, an example or hidden."""
    return is_foreign(folder) or _ASIDE.search(folder.lower()) is not None


def has_name(path: str, names: tuple[str, ...]) -> bool:
    """Returns whether a file has one of these names, each plain or `*.ext`."""
    name = path.rpartition("/")[2]
    _, dot, extension = name.rpartition(".")
    return name in names or f"*{dot}{extension}" in names


@cache
def endings(names: tuple[str, ...]) -> tuple[str, ...]:
    """Returns what the path of a file with one of these names ends with."""
    return tuple(name.removeprefix("*") for name in names)
