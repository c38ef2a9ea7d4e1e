"""The audit's rules for scip-go and scip-java, whose indexes do not say where a file ends."""

import re
from collections.abc import Iterator

from scip_fresh.scip.audit.rules import Mismatch
from scip_fresh.scip.document import Document
from scip_fresh.scip.source import Source
from scip_fresh.scip.symbols import is_local, last_descriptor
from scip_fresh.scip.tools import GO, JAVA

_COMMENT_OR_STRING = re.compile(
    r"//[^\n]*+|/\*.*?(?:\*/|\Z)|`[^`]*+`?"
    r'|"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?'
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:[^'\\\n]++|\\.)*+'?",
    re.DOTALL,
)
# Each of these introduces a name that the indexer records, whether or not its types are known.
_DECLARATION = {
    GO: re.compile(r"^(?:func (?:\([^()\n]*+\) )?|type |var |const )[A-Za-z]", re.MULTILINE),
    JAVA: re.compile(
        r"^[ \t]*+(?:public|protected|private) [^(\n]*?\b[A-Za-z]\w*+\(", re.MULTILINE
    ),
}
# javac widens a tab that follows other text, and the build chooses how it decodes the rest.
_UNCERTAIN_COLUMNS = re.compile(r"[^\t]\t|[^\0-\x7f]")
_AFTER_FUNCTION = re.compile(r"(?<=\S)[ \t\r]*+(?:[;\n]|/[/*]|\Z)")
_WORD = re.compile(r"(?<![\w$])[\w$]+(?![\w$])")
_CONSTRUCTOR = "<init>"


def nothing_is_declared_after_the_end(document: Document, source: Source) -> Iterator[Mismatch]:
    """No declaration follows the last range, if the brackets match."""
    last = max(((body or span)[2] for span, _, _, body in document.occurrences), default=-1)
    declaration = _DECLARATION[document.tool]
    if last >= 0 and declaration.search("\n".join(source.lines[last + 1 :])):
        code = _code(source.text)
        if _is_balanced(code) and declaration.search(code.split("\n", last + 1)[-1]):
            yield "declaration not in the index", last + 1


def go_functions_end_their_lines(document: Document, source: Source) -> Iterator[Mismatch]:
    """Nothing but a comment or a semicolon follows a function, if the brackets match."""
    for *_, body in document.occurrences:
        ends = source.offsets(*body[2:]) if body else []
        if body and not any(_AFTER_FUNCTION.match(source.text, end) for end in ends):
            if _is_balanced(_code(source.text)):
                yield "end of a definition", body[2]
            return


def java_names_are_spelled(document: Document, source: Source) -> Iterator[Mismatch]:
    """A range as wide as its symbol's name holds that name."""
    # scip-java places a name by searching the text for it. Where the text lacks it, because Lombok
    # made it or it is written with an escape, the range is arbitrary.
    is_literal = "lombok" not in source.text and not (
        "\\u" in source.text and "\\u" in _code(source.text)
    )
    for (line, start, end_line, end), symbol, _, _ in document.occurrences:
        if end_line >= len(source.lines) and is_literal:
            yield "outside the file", line
        elif line == end_line and is_literal:
            name, text = _java_name(document, symbol), source.lines[line]
            if len(name) == end - start and not _UNCERTAIN_COLUMNS.search(text):
                word = _WORD.match(text, start)
                if not word or word[0] != name:
                    yield "another name", line


def _java_name(document: Document, symbol: bytes) -> str:
    """Returns what the source calls a symbol, or "" if there is more than one way to write it."""
    if is_local(symbol):
        name = document.local_name(symbol)
    else:
        name, _ = last_descriptor(symbol) or ("", "")
    return "" if name == _CONSTRUCTOR or not name.isascii() else name


def _is_balanced(code: str) -> bool:
    """A parser skips at will over what follows a bracket that has no partner."""
    return all(code.count(left) == code.count(right) for left, right in ("()", "{}", "[]"))


def _code(text: str) -> str:
    """Returns the text without comments and strings, line for line."""
    return _COMMENT_OR_STRING.sub(lambda found: "\n" * found[0].count("\n") + " ", text)
