"""Reads from indentation which class or function a line belongs to, in any language."""

import re
from collections.abc import Iterator

from scip_fresh.scip.symbols import descriptors

WORD = re.compile(r"[\w$]+")

_MODIFIER = r"export|default|declare|abstract|public|private|static|final|async|unsafe|pub\S{0,99}"
_KEYWORD = "class|interface|enum|struct|trait|type|def|fn|func|function"
_DECLARATION = re.compile(
    rf"^[ \t]*+(?:(?:{_MODIFIER}) )*+"
    rf"(?:(?:{_KEYWORD}) ++([\w$]++)|impl\b([^{{\n]*+)|([\w$]++)(?=[(<][^\n]*[{{(]$))",
    re.MULTILINE,
)
# A line such as `) {` ends a header that began higher up, at the same depth.
_CONTINUATIONS = (")", "]", ">", "{", "where")
_FARTHEST_HEADER = 2000


def owner_names(symbol: bytes) -> set[str]:
    """Returns the names of the types and functions that the symbol is a part of."""
    return {
        step.name
        for step in descriptors(symbol)[:-1]
        if step.kind in ("type", "method", "type_parameter") and WORD.fullmatch(step.name)
    }


def headers(lines: list[str], line: int) -> Iterator[int]:
    """Yields the line and those that it is indented under, from the inside out."""
    depth = len(lines[line]) + 1
    for number in range(line, max(line - _FARTHEST_HEADER, -1), -1):
        code = lines[number].lstrip()
        indent = len(lines[number]) - len(code)
        if code and indent < depth:
            yield number
            depth = indent + code.startswith(_CONTINUATIONS)
            if depth == 0:
                return


def declared_names(text: str) -> set[str]:
    """Returns the names of the types and functions that the text appears to declare."""
    return {name for found in _DECLARATION.findall(text) for name in WORD.findall(" ".join(found))}
