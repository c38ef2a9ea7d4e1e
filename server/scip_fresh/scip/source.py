"""A file's text, addressed by the lines and columns of the indexer that read it."""

import codecs
import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from scip_fresh.scip.document import Range
from scip_fresh.scip.tools import GO, PYTHON, RUST, TYPESCRIPT

UTF8, UTF16, UTF32 = 1, 2, 3

# Start and end, in code points of one line.
Columns = tuple[int, int]


class _Counting(NamedTuple):
    """How an indexer counts, where the index does not say."""

    line_breaks: str
    encodings: tuple[int, ...]
    counts_bom: bool


_COUNTING = {
    TYPESCRIPT: _Counting("\r\u2028\u2029", (UTF16,), counts_bom=False),
    PYTHON: _Counting("\r", (UTF16,), counts_bom=True),
    RUST: _Counting("", (UTF8,), counts_bom=True),
    GO: _Counting("", (UTF8,), counts_bom=True),
}
_UNKNOWN = _Counting("\r", (UTF16, UTF8, UTF32), counts_bom=True)
_BESIDE_WORD = frozenset(["", *" \t.,:;()[]{}<>=+-*/&|!?@"])
_WORD_PAIR = re.compile(r"\w\w")
_NUMBER_AT_END = re.compile(r"\b\d\w*$")
_EDITOR_BREAK = re.compile("[\r\n]")


class Source:
    """Text without its BOM and with LF for CRLF, since neither moves anything."""

    def __init__(self, content: bytes, tool: str, position_encoding: int) -> None:
        counting = _COUNTING.get(tool, _UNKNOWN)
        declared = position_encoding in (UTF8, UTF16, UTF32)
        self._encodings = (position_encoding,) if declared else counting.encodings
        self._counts_bom = counting.counts_bom
        self._has_bom = content.startswith(codecs.BOM_UTF8)
        self._unit_starts: dict[tuple[int, int], list[int]] = {}
        self.editor_text, self.is_exact = decode(content)
        self.text = self.editor_text
        for line_break in counting.line_breaks:
            self.text = self.text.replace(line_break, "\n")
        self.lines = self.text.split("\n")

    def columns(self, line: int, start: int, end: int) -> list[Columns]:
        """Returns each way to read a range that lies inside its line, the likeliest first.

        There are several where the index does not state its encoding, and on the first line,
        because the indexer may have counted a BOM that is there or has since been removed.
        """
        if line >= len(self.lines):
            return []
        text = self.lines[line]
        if line and text.isascii():
            return [(start, end)] if end <= len(text) else []
        found = []
        for encoding in self._encodings:
            shifts = [0]
            if line == 0 and self._counts_bom:
                shifts.insert(0 if self._has_bom else 1, _width("\ufeff", encoding))
            for shift in shifts:
                first = self._code_point(line, start and start - shift, encoding)
                last = self._code_point(line, end and end - shift, encoding)
                if first is not None and last is not None:
                    found.append((first, last))
        return found

    def room_from(self, line: int) -> int:
        """Returns the most columns that the text takes from this line on: -1 past its end."""
        if line >= len(self.lines):
            return 0 if line == len(self.lines) else -1
        return self._rooms[line]

    def widths(self, name: str) -> set[int]:
        """Returns how many columns `name` may take."""
        if name.isascii():
            return {len(name)}
        return {sum(_width(each, encoding) for each in name) for encoding in self._encodings}

    def offsets(self, line: int, column: int) -> list[int]:
        """Returns each way to read a position as a place in `text`."""
        return [self._line_starts[line] + at for at, _ in self.columns(line, column, column)]

    def bounds(self, span: Range) -> tuple[int, int] | None:
        """Returns where a range likeliest starts and ends in `text`, if it lies inside."""
        starts, ends = self.offsets(*span[:2]), self.offsets(*span[2:])
        return (starts[0], ends[0]) if starts and ends else None

    def readings(self, line: int, start: int, end: int) -> list[tuple[int, str]]:
        """Returns the offset and the text of each way to read a range that splits no word."""
        found = []
        for first, last in self.columns(line, start, end):
            first, last = self._line_starts[line] + first, self._line_starts[line] + last
            if first < last and not (self.splits_word(first) or self.splits_word(last)):
                found.append((first, self.text[first:last]))
        return found

    def word_at(self, line: int, start: int, end: int) -> str:
        """Returns the identifier that fills a range on a plain line, else "": a quick way in."""
        if 0 < line < len(self.lines) and end <= len(text := self.lines[line]) and text.isascii():
            word = text[start:end]
            if (
                word.isidentifier()
                and text[end : end + 1] in _BESIDE_WORD
                and text[start - 1 : start] in _BESIDE_WORD
            ):
                return word
        return ""

    def splits_word(self, offset: int) -> bool:
        """Says whether the offset lies inside an identifier. In `0xffL`, `L` is a name."""
        return (
            offset > 0
            and _WORD_PAIR.match(self.text, offset - 1) is not None
            and not _NUMBER_AT_END.search(self.text, max(offset - 80, 0), offset)
        )

    def editor_position(self, offset: int) -> tuple[int, int]:
        """Returns a line and column as an editor counts: only LF and CR end its lines."""
        line = bisect_right(self._editor_line_starts, offset) - 1
        return line, offset - self._editor_line_starts[line]

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    @cached_property
    def _rooms(self) -> list[int]:
        # Each line break may have been a CRLF.
        widths = (max(self.widths(line)) + 2 for line in reversed(self.lines))
        return list(accumulate(widths, initial=-2))[:0:-1]

    @cached_property
    def _editor_line_starts(self) -> list[int]:
        return [0, *(found.end() for found in _EDITOR_BREAK.finditer(self.editor_text))]

    def _code_point(self, line: int, column: int, encoding: int) -> int | None:
        text = self.lines[line]
        if text.isascii():
            return column if 0 <= column <= len(text) else None
        offsets = self._unit_starts.get((line, encoding))
        if offsets is None:
            offsets = list(accumulate((_width(each, encoding) for each in text), initial=0))
            self._unit_starts[line, encoding] = offsets
        found = bisect_left(offsets, column)
        return found if offsets[found : found + 1] == [column] else None


def decode(content: bytes) -> tuple[str, bool]:
    """Returns the text without a BOM or CRLF, and whether the bytes were UTF-8."""
    try:
        text, is_exact = content.decode("utf-8-sig"), True
    except UnicodeDecodeError:
        is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text, is_exact = content.decode("utf-16" if is_utf16 else "utf-8-sig", "replace"), False
    return text.replace("\r\n", "\n"), is_exact


def _width(character: str, encoding: int) -> int:
    if character < "\x80" or encoding == UTF32:
        return 1
    if encoding == UTF16:
        return 1 + (character > "\uffff")
    return 2 + (character > "\u07ff") + (character > "\uffff")
