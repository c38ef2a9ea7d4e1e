"""What a document says about where its symbols are, arranged for look-up."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from scip_fresh.scip.document import Document, Range
from scip_fresh.scip.symbols import descriptors, is_local


class Mention(NamedTuple):
    """An occurrence that lies on one line."""

    line: int
    start: int
    end: int
    symbol: bytes


class Mentions:
    """The occurrences of all copies of a document, merged."""

    def __init__(self, copies: Iterable[Document]) -> None:
        self.tool, self.position_encoding, self.size = "", 0, 0
        self.definitions: dict[bytes, list[Range]] = {}
        self.references: dict[bytes, list[Mention]] = {}
        self.local_names: dict[bytes, str] = {}
        for number, copy in enumerate(copies):
            if number == 0:
                self.tool, self.position_encoding = copy.tool, copy.position_encoding
            elif (copy.tool, copy.position_encoding) != (self.tool, self.position_encoding):
                continue
            self.size += copy.size
            # Each copy numbers its local symbols afresh, so only the first copy's are kept.
            self._add(copy, with_locals=number == 0)

    @cached_property
    def by_line(self) -> dict[int, list[Mention]]:
        """Each line's mentions, from left to right; the lines are in order too."""
        lines = defaultdict(list)
        mentions = {each for group in self.references.values() for each in group}
        for symbol, ranges in self.definitions.items():
            mentions.update(
                Mention(line, start, end, symbol)
                for line, start, end_line, end in ranges
                if line == end_line and start < end
            )
        for mention in sorted(mentions):
            lines[mention.line].append(mention)
        return dict(lines)

    @cached_property
    def defined_names(self) -> set[str]:
        """The names of the symbols that are defined here."""
        return {step.name for symbol in self.definitions for step in descriptors(symbol)[-1:]}

    @cached_property
    def alike(self) -> dict[tuple[bytes, int], list[Mention]]:
        """The mentions of each symbol and width, in order: they are likely spelled alike."""
        groups = defaultdict(list)
        for mentions in self.by_line.values():
            for mention in mentions:
                groups[mention.symbol, mention.end - mention.start].append(mention)
        return dict(groups)

    def beside(self, line: int, step: int) -> list[Mention]:
        """Returns the mentions of the nearest line that has any, above (-1) or below (1)."""
        at = bisect_left(self._lines, line) + step
        return self.by_line[self._lines[at]] if 0 <= at < len(self._lines) else []

    @cached_property
    def _lines(self) -> list[int]:
        return list(self.by_line)

    def _add(self, copy: Document, with_locals: bool) -> None:
        for span, symbol, is_definition, _ in copy.occurrences:
            line, start, end_line, end = span
            if not symbol or (not with_locals and is_local(symbol)):
                continue
            if is_definition:
                self.definitions.setdefault(symbol, []).append(span)
                if is_local(symbol):
                    self.local_names[symbol] = copy.local_name(symbol)
            elif line == end_line and start < end:
                self.references.setdefault(symbol, []).append(Mention(line, start, end, symbol))
