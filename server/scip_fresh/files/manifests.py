"""Parses the settings files of other tools. Whatever is missing or malformed reads as empty."""

import json
import re
import tomllib
from collections.abc import Iterable

MAX_MANIFEST_BYTES = 8 << 20

Table = dict[str, object]
Key = tuple[str, ...]
"""The way to a value through nested tables. It may end in one of the next two."""
TYPE = "\0type"
"""Asks only whether the value is there, and whether it is a table."""
NAMES = "\0names"
"""Asks only for the names in a table."""

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])")
_LONGEST_KEY = 16
_MOST_DOTS = 50_000
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
# tomllib's time and memory grow with the square of a key's length, its table's name included, and
# each part of a key costs it about a kilobyte.
_DOTTED_KEY = re.compile(
    rf"(?:^|(?<=[\[{{,]))(?=((?:{_KEY_PART}\.){{1,{_LONGEST_KEY}}}+)({_KEY_PART}[=\].]))",
    re.MULTILINE,
)


def text_of(content: bytes | None) -> str:
    """Returns a manifest's text, without a byte-order mark."""
    return (content or b"").decode("utf-8-sig", "replace")


def load_toml(text: str) -> Table:
    """Parses TOML. Raises ValueError or RecursionError."""
    dots = 0
    for found in _DOTTED_KEY.finditer(text):
        parts = len(re.findall(rf"{_KEY_PART}\.", found[1]))
        dots += parts
        if parts == _LONGEST_KEY or dots > _MOST_DOTS:
            line = text.count("\n", 0, found.start()) + 1
            many = f"Its keys have more than {_MOST_DOTS:,} dots in all"
            fault = many if dots > _MOST_DOTS else f"A key has more than {_LONGEST_KEY} parts"
            raise ValueError(f"{fault} (at line {line}, column 1)")
    return tomllib.loads(text)


def parse_json(text: str) -> object:
    """Parses JSON that may have comments and trailing commas."""
    try:
        return json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)))
    except (ValueError, RecursionError):
        return None


def parse_toml(text: str) -> Table:
    """Parses TOML."""
    try:
        return load_toml(text)
    except (ValueError, RecursionError):
        return {}


def values_at(name: str, content: bytes, keys: Iterable[Key]) -> list[object] | None:
    """Returns what a TOML or plain JSON file holds at these keys, or None if it is malformed."""
    try:
        document = (load_toml if name.endswith(".toml") else json.loads)(text_of(content))
    except (ValueError, RecursionError):
        return None
    return [_value_at(document, key) for key in keys]


def _value_at(document: object, key: Key) -> object:
    *above, last = key
    if last == NAMES:
        return list(table(document, *above))
    if last == TYPE:
        holder, name = (table(document, *above[:-1]), above[-1]) if above else ({"": document}, "")
        return name in holder and type(holder[name]).__name__
    return table(document, *above).get(last)


def table(value: object, *keys: str) -> Table:
    """Returns the table that these keys lead to."""
    for key in keys:
        value = table(value).get(key)
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[object]:
    """Returns a list's items, or a lone value as a list of one."""
    return value if isinstance(value, list) else [value]


def strings(value: object) -> list[str]:
    """Returns the strings in a list, or a lone string as a list of one."""
    return [item for item in items(value) if isinstance(item, str)]


def strings_below(value: object, key: str | None = None) -> list[str]:
    """Returns the strings at any depth in `value`, or only those that `key` holds."""
    found = []
    pending: list[tuple[str | None, object]] = [(None, value)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += [(name, item) for item in value]
        elif isinstance(value, str) and key in (None, name):
            found.append(value)
    return found
