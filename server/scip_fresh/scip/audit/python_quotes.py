"""Holds the signatures and docstrings that scip-python quotes against the definitions."""

import re
from collections import Counter
from collections.abc import Iterator

from scip_fresh.scip.audit.rules import Mismatch
from scip_fresh.scip.document import Document
from scip_fresh.scip.source import Source

_DEFINING = re.compile(r"\s*+(?:async|def|class)\b")
_PROSE_WORD = re.compile("[A-Za-z]{3,}")
# An escape, or two strings side by side, can spell a word that the text does not hold.
_SPLIT_WORD = re.compile(r"""\\|["']\s*+[A-Za-z]{0,2}["']""")
# The indexer prints a signature from its parse tree. Only names survive that unaltered.
_TYPE = r"(?:[A-Za-z_]\w*+|[\[\]., |])++"
_PLAIN_PART = re.compile(
    rf"^(?:  (\*{{0,2}}\w++: {_TYPE})(?:=.*)?|(?:\)|(?:async )?def \w++\(.*\)) (-> {_TYPE}:))$",
    re.MULTILINE | re.ASCII,
)
_REPRINTED = re.compile(r"""["'#\\{]|[^\0-\x7f]|\[\s*:|:\s*[\]:,]|\d[eE]""")
_TYPE_COMMENT = re.compile(r"#\s*type:\s*\(")
_LAYOUT = re.compile(r"[\s(),]+")
_LONGEST_BODY = 5000


def misquoted(document: Document, source: Source) -> Iterator[Mismatch]:
    """Yields each class and function whose signature or docstring is not the quoted one."""
    found = {}
    for (line, *_), symbol, _, enclosing in document.occurrences:
        if enclosing and enclosing[2] - line < _LONGEST_BODY:
            signature, *docstring = document.documentation(symbol) or [""]
            body = source.lines[line : enclosing[2] + 1]
            if not _has_signature(body, signature):
                found[symbol] = "signature", line
            elif docstring and not _has_docstring(body, docstring[0]):
                found[symbol] = "docstring", line
    if found:
        # Of overloads, setters and redefinitions any one may be quoted; most count as references.
        declarations = Counter(
            symbol
            for (line, *_), symbol, _, _ in document.occurrences
            if symbol in found and any(map(_DEFINING.match, source.lines[line : line + 1]))
        )
        yield from (mismatch for symbol, mismatch in found.items() if declarations[symbol] == 1)


def _has_signature(body: list[str], signature: str) -> bool:
    parts = _PLAIN_PART.findall(signature)
    if not parts:
        return True
    end = next((at for at, text in enumerate(body) if text.rstrip().endswith(":")), len(body))
    header = "".join(body[: end + 1])
    if _REPRINTED.search(header) or _TYPE_COMMENT.search("".join(body)):
        return True
    header = _LAYOUT.sub("", header)
    # Without an annotation of its own, a return type was inferred.
    return all(
        _LAYOUT.sub("", parameter or result) in header
        for parameter, result in parts
        if parameter or "->" in header
    )


def _has_docstring(body: list[str], docstring: str) -> bool:
    text = "\n".join(body)
    # The conversion to Markdown keeps the words, and indents with `&nbsp;`.
    words = set(_PROSE_WORD.findall(docstring)) - {"nbsp"}
    return all(word in text for word in words) or bool(_SPLIT_WORD.search(text.replace('"""', '"')))
