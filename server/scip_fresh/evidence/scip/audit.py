"""Decides whether a document provably does not describe a file."""

import re
from collections.abc import Iterator

from scip_fresh.evidence.scip.document import Document
from scip_fresh.evidence.scip.reader import IndexFile
from scip_fresh.evidence.scip.source import PYTHON, RUST, TYPESCRIPT, Source, decode
from scip_fresh.evidence.scip.symbols import descriptors, spells

_OUTSIDE = re.compile(r"/|[A-Za-z]:/")


def fits(index: IndexFile, document: str, content: bytes) -> bool:
    """Returns False only if the document provably does not describe `content`."""
    return not any(any(mismatches(copy, content)) for copy in index.decode(document))


def may_be_absent(index: IndexFile, document: str) -> bool:
    """Says whether a checkout can rightly lack the file that the document names."""
    return bool(_OUTSIDE.match(document))


def mismatches(document: Document, content: bytes) -> Iterator[tuple[str, int]]:
    """Yields the rule and the line of each mismatch."""
    source = Source(content, document.tool, document.position_encoding)
    if not source.is_exact:
        return
    if document.text:
        if decode(document.text)[0] != decode(content)[0]:
            yield "text", 0
        return
    measured = document.tool in (TYPESCRIPT, PYTHON, RUST)
    for (line, start, end_line, end), symbol, is_definition, _ in document.occurrences():
        if line != end_line:
            if not source.columns(end_line, end, end):
                yield "bounds", line
            continue
        columns = source.columns(line, start, end)
        if not columns:
            yield "bounds", line
        elif measured:
            if all(source.splits_word(line, a) or source.splits_word(line, b) for a, b in columns):
                yield "word", line
            path = descriptors(symbol) if is_definition and start != end else ()
            if path and path[-1].kind not in ("namespace", "meta") and path[-1].name[:1] != "<":
                if not any(spells(source.lines[line][a:b], path[-1].name) for a, b in columns):
                    yield "name", line
