"""The audit's rules for scip-python, whose index does not say where a file ends."""

import ast
import re
from collections.abc import Iterator
from itertools import chain

from scip_fresh.scip.audit.python_quotes import misquoted
from scip_fresh.scip.audit.rules import Mismatch
from scip_fresh.scip.document import Document
from scip_fresh.scip.source import Source

_COMMENT_OR_STRING = re.compile(
    r"#[^\n]*+"
    r'|"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|\\?\Z)'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+(?:'''|\\?\Z)"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:[^'\\\n]++|\\.)*+'?",
    re.DOTALL,
)
# scip-python records the name that each of these introduces, even in code that cannot be reached.
_DECLARATION = re.compile(
    r"[ \t]*+(?:(?:async def|def|class|import) ++[A-Za-z]|from ++[\w.]++ ++import ++[A-Za-z])"
)
_AFTER_LAST_STATEMENT = re.compile(r"[\s,;)]*+(?:#|\\?$)")
# scip-python misreads `0else`, and Python warns of it on stderr.
_NUMBER_THEN_KEYWORD = re.compile(r"\b\d[\w.]{0,40}(?:if|else|or|and|in|is|for|not)\b")
_LARGEST_PARSED = 1 << 18


def structure_matches(document: Document, source: Source) -> Iterator[Mismatch]:
    """Declarations, quotations and the ends of bodies are as indexed, if the code is sound."""
    found = next(chain(_mismatches(document, source), misquoted(document, source)), None)
    # The indexer skips at will over code that it cannot parse. Parsing is slow, so it comes last.
    if found and _parses(_code(source.text)):
        yield found


def _mismatches(document: Document, source: Source) -> Iterator[Mismatch]:
    covered = set()
    for (line, start, end_line, end), _, _, enclosing in document.occurrences:
        if (line, start) != (end_line, end):
            covered.add(line)
        if not enclosing or enclosing[2] >= len(source.lines):
            continue
        last, column = enclosing[2:]
        if not any(
            _AFTER_LAST_STATEMENT.match(source.lines[last], after)
            and source.lines[last][after - 1 : after].strip()
            for after, _ in source.columns(last, column, column)
        ):
            yield "end of a definition", last
    code: list[str] = []
    for line, text in enumerate(source.lines):
        if line not in covered and _DECLARATION.match(text):
            code = code or _code(source.text).split("\n")
            if _DECLARATION.match(code[line]):
                yield "declaration not in the index", line


def _code(text: str) -> str:
    """Returns the text without comments and with emptied strings, line for line."""
    return _COMMENT_OR_STRING.sub(_blank, text)


def _blank(found: re.Match[str]) -> str:
    literal = found[0]
    if literal[0] == "#":
        return ""
    quote = literal[:3] if literal[:3] in ('"""', "'''") else literal[0]
    is_closed = len(literal) >= 2 * len(quote) and literal.endswith(quote)
    return '"""' + "\n" * literal.count("\n") + ('""" ' if is_closed else "\0")


def _parses(code: str) -> bool:
    if len(code) > _LARGEST_PARSED or _NUMBER_THEN_KEYWORD.search(code):
        return False
    try:
        # Newer syntax is left out, so that the answer is the same on every Python.
        ast.parse(code, feature_version=(3, 11))
    # Some releases of Python 3.11 raise SystemError when two threads parse at once.
    except (SyntaxError, ValueError, RecursionError, MemoryError, SystemError):
        return False
    return True
