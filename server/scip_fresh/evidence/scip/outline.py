"""What a document says about where its symbols are, arranged for look-up."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from scip_fresh.evidence.scip.document import Description, Document, Range
from scip_fresh.evidence.scip.source import TYPESCRIPT
from scip_fresh.evidence.scip.symbols import is_local

_TYPESCRIPT_LOCAL = re.compile(rb"```ts\n(?:var|\(parameter\)) ([\w$]+):")


class Mention(NamedTuple):
    """An occurrence that lies on one line."""

    line: int
    start: int
    end: int
    symbol: bytes


class Outline:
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
    def alike(self) -> dict[tuple[bytes, int], list[Mention]]:
        """The mentions of each symbol and width, in order: they are likely spelled alike."""
        groups = defaultdict(list)
        for mentions in self.by_line.values():
            for mention in mentions:
                groups[mention.symbol, mention.end - mention.start].append(mention)
        return dict(groups)

    def _add(self, copy: Document, with_locals: bool) -> None:
        for span, symbol, is_definition, _ in copy.occurrences():
            line, start, end_line, end = span
            if not symbol or (not with_locals and is_local(symbol)):
                continue
            if is_definition:
                self.definitions.setdefault(symbol, []).append(span)
            elif line == end_line and start < end:
                self.references.setdefault(symbol, []).append(Mention(line, start, end, symbol))
        if with_locals:
            for symbol, description in copy.descriptions().items():
                if is_local(symbol) and (name := local_name(copy.tool, description)):
                    self.local_names[symbol] = name


def local_name(tool: str, description: Description) -> str:
    """Returns the name of a local symbol, or "" if the indexer did not record it."""
    name = description.display_name
    if tool == TYPESCRIPT and description.documentation:
        signature = _TYPESCRIPT_LOCAL.match(description.documentation[0])
        name = signature[1] if signature else name
    return name.decode("utf-8", "replace")
