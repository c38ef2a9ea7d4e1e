"""The audit's rules. Each holds for every file that its indexers have been seen to read."""

import re
from collections.abc import Callable, Iterator

from scip_fresh.scip.document import Document, Range
from scip_fresh.scip.source import Source
from scip_fresh.scip.symbols import is_local, last_descriptor, spells, written_name
from scip_fresh.scip.tools import GO, PYTHON, RUST

# What is wrong, and on which line.
Mismatch = tuple[str, int]
Rule = Callable[[Document, Source], Iterator[Mismatch]]

_DISPUTED_BREAK = re.compile("\r(?!\n)|[\v\f\x1c-\x1e\x85\u2028\u2029]")
_RAGGED = re.compile(r"^[\s)\]},;:=]|[\s(\[{,;:=]$")
_OPERATOR = re.compile(r"\s+|[^\w\s]+")
# The endings of the symbols whose references spell them too. Elsewhere an alias may stand for one.
_ALWAYS_SPELLED = {PYTHON: (b")",), GO: (b"",)}


def ranges_start_inside(document: Document, source: Source) -> Iterator[Mismatch]:
    """Every range starts at a place that the file has."""
    if not _DISPUTED_BREAK.search(source.editor_text):
        for (line, start, _, _), *_ in document.occurrences:
            if not source.columns(line, start, start):
                yield "outside the file", line


def ranges_end_inside(document: Document, source: Source) -> Iterator[Mismatch]:
    """No range ends after the file. Some indexers let a column run on into the next lines."""
    if not _DISPUTED_BREAK.search(source.editor_text):
        for (line, _, end_line, end), *_ in document.occurrences:
            # A range that takes in the whole last line may end at the start of the next.
            if not source.columns(end_line, end, end) and end > source.room_from(end_line):
                yield "outside the file", line


def module_ends_with_file(document: Document, source: Source) -> Iterator[Mismatch]:
    """The definition of the file's own module reaches to the file's last character."""
    for span, symbol, is_definition, enclosing in document.occurrences:
        if is_definition and _is_file_module(span, symbol):
            whole = span if document.tool == RUST else enclosing
            if whole and len(source.text) not in source.offsets(*whole[2:]):
                yield "file length", whole[2]
            return


def names_are_whole(document: Document, source: Source) -> Iterator[Mismatch]:
    """Each range holds whole words, and a definition's spells its name."""
    always_spelled = _ALWAYS_SPELLED.get(document.tool, ())
    seen = set()
    for span, symbol, is_definition, enclosing in document.occurrences:
        line, start, end_line, end = span
        if line != end_line or start == end or (is_definition and _is_file_module(span, symbol)):
            if not source.bounds(span):
                yield "outside the file", line
            continue
        word = source.word_at(line, start, end)
        texts = [word] if word else _whole_texts(document, source, span, symbol)
        if not texts:
            yield "not a name", line
        elif (is_definition or symbol.endswith(always_spelled)) and (symbol, word) not in seen:
            name = _promised_name(document, source, symbol, end - start, enclosing)
            # A macro may give a name the range of one that differs in case.
            if name not in ("", word) and not any(spells(t.lower(), name.lower()) for t in texts):
                yield "another name", line
            elif word:
                seen.add((symbol, word))


def bodies_are_whole(document: Document, source: Source) -> Iterator[Mismatch]:
    """The range around a whole definition starts and ends with a token."""
    for span, symbol, _, enclosing in document.occurrences:
        if enclosing and not _is_file_module(span, symbol):
            line, start, end_line, end = enclosing
            starts = source.offsets(line, start)
            if not any(_is_edge(source, offset, offset) for offset in starts):
                yield "start of a definition", line
            # An unclosed string or bracket runs to the end of a line, blank or not.
            if not any(
                _is_edge(source, offset, offset - 1) or source.text[offset : offset + 1] in "\n"
                for offset in source.offsets(end_line, end)
            ):
                yield "end of a definition", end_line


def _is_file_module(span: Range, symbol: bytes) -> bool:
    return span[:2] == (0, 0) and symbol.endswith(b"/")


def _is_edge(source: Source, offset: int, inner: int) -> bool:
    return bool(source.text[inner : inner + 1].strip()) and not source.splits_word(offset)


def _whole_texts(document: Document, source: Source, span: Range, symbol: bytes) -> list[str]:
    """Returns each reading of a one-line range that could be a token."""
    # rust-analyzer records an operator, and the spaces around it, as references.
    may_be_operator = document.tool == RUST and not is_local(symbol)
    return [
        text
        for _, text in source.readings(span[0], span[1], span[3])
        if not _RAGGED.search(text) or (may_be_operator and _OPERATOR.fullmatch(text))
    ]


def _promised_name(
    document: Document, source: Source, symbol: bytes, width: int, enclosing: Range | None
) -> str:
    """Returns what the range must spell, or "" where the indexer promises nothing."""
    if is_local(symbol):
        name = document.local_name(symbol)
    else:
        _, kind = last_descriptor(symbol) or ("", "namespace")
        # scip-python gives a type parameter the symbol of the class or function that it is on.
        borrowed = document.tool == PYTHON and kind in ("type", "method") and not enclosing
        name = "" if kind == "namespace" or borrowed else written_name(symbol, width)
    # A range of another width is not the bare name: it has brackets, or a macro made the name.
    return name if width in source.widths(name) else ""
