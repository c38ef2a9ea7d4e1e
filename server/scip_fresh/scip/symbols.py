"""Reads the names out of a SCIP symbol."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_NAME = r"(?:`(?:[^`]|``)*+`|[\w+$-]++)"
# The scheme and the package: four words, in which a space is written twice.
_PREFIX = re.compile(r"(?:(?:[^ ]|  )++ ){4}")
_DESCRIPTOR = re.compile(rf"({_NAME})([/#.:!]|\([^()]*+\)\.)|([(\[])({_NAME})[)\]]")
_KINDS = {"/": "namespace", "#": "type", ".": "term", ":": "meta", "!": "macro", "(": "method"}
# A regular expression can only be anchored cheaply at the start, so this one reads backwards.
# It names a symbol six times as fast as parsing the whole of it.
_PLAIN_END_REVERSED = re.compile(rb"(\.\)\(|[.#)])(\w++)[/#.:(\]]")
_PLAIN_KINDS = {b".)(": "method", b".": "term", b"#": "type", b")": "parameter"}
_ACCESSOR = re.compile(r"<(?:get|set)>(.+)|<(constructor)>")
_LONGEST_SYMBOL = 2000


class Descriptor(NamedTuple):
    """One step of a symbol's path, such as `Cart#`."""

    name: str
    kind: str


def is_local(symbol: bytes) -> bool:
    """Says whether the symbol means something only inside its own document."""
    return symbol.startswith(b"local ")


def is_method(symbol: bytes) -> bool:
    """Says whether the symbol is a function or a method."""
    return symbol.endswith(b").")


def descriptors(symbol: bytes) -> tuple[Descriptor, ...]:
    """Returns a symbol's path: empty for a local symbol, or one that does not parse."""
    return () if len(symbol) > _LONGEST_SYMBOL or is_local(symbol) else _parse(symbol)


def last_descriptor(symbol: bytes) -> Descriptor | None:
    """Returns the last step of a symbol's path, without parsing the rest if it is a plain one."""
    if plain := _PLAIN_END_REVERSED.match(symbol[::-1]):
        return Descriptor(plain[2][::-1].decode(), _PLAIN_KINDS[plain[1]])
    path = descriptors(symbol)
    return path[-1] if path else None


def written_name(symbol: bytes, width: int) -> str:
    """Returns the name that source code uses for the symbol, or "" if it has none."""
    name, kind = last_descriptor(symbol) or ("", "")
    if kind == "meta":
        # scip-typescript numbers the properties of object literals: `price0:`, `price1:`.
        return name[:width] if name[width:].isdigit() else ""
    if accessor := _ACCESSOR.fullmatch(name):
        return accessor[1] or accessor[2]
    return name


def spells(text: str, name: str) -> bool:
    """Says whether `text` is a way to write `name`."""
    return text == name or _plain(text) == _plain(name)


def _plain(name: str) -> str:
    # Python folds identifiers to NFKC; Rust writes a keyword as `r#type`.
    return unicodedata.normalize("NFKC", name).removeprefix("r#").strip("\"'`")


@lru_cache(maxsize=8192)
def _parse(symbol: bytes) -> tuple[Descriptor, ...]:
    text = symbol.decode("utf-8", "replace")
    prefix = _PREFIX.match(text)
    position = prefix.end() if prefix else len(text)
    path = []
    while position < len(text):
        step = _DESCRIPTOR.match(text, position)
        if not step:
            return ()
        name = step[1] or step[4]
        if name[0] == "`":
            name = name[1:-1].replace("``", "`")
        bracketed = "parameter" if step[3] == "(" else "type_parameter"
        path.append(Descriptor(name, _KINDS[step[2][0]] if step[1] else bracketed))
        position = step.end()
    return tuple(path)
