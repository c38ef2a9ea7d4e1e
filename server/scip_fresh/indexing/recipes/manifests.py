"""Reads files that someone else wrote. Whatever is missing or malformed reads as empty."""

import json
import os
import re
import tomllib

_LARGEST = 8 * 1024 * 1024
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])")

Table = dict[str, object]


def read_text(path: str, largest: int = _LARGEST) -> str:
    """Returns a regular file's text, or "" if it cannot be read or is too large."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > largest:
            return ""
        with open(path, "rb") as file:
            content = file.read()
    except OSError:
        return ""
    # Windows tools write UTF-16, and both TypeScript and pip read it.
    wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    return content.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def list_folder(path: str) -> list[str]:
    """Returns the names in a folder, sorted."""
    try:
        return sorted(os.listdir(path))
    except (OSError, ValueError):
        return []


def parse_json(text: str) -> object:
    """Parses JSON that may have comments and trailing commas."""
    try:
        return json.loads(_TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text)))
    except (ValueError, RecursionError):
        return None


def parse_toml(text: str) -> Table:
    """Parses TOML."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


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
