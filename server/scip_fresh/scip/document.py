"""Decodes one document."""

import re
from functools import cached_property
from typing import Any

from google.protobuf.message import DecodeError

from scip_fresh.scip.schema import DOCUMENT, INDEX, TYPED_RANGES
from scip_fresh.scip.tools import TYPESCRIPT
from scip_fresh.scip.wire import UnreadableIndexError

# Start line, start column, end line, end column.
Range = tuple[int, int, int, int]
# The range, the symbol, whether this defines it and, if so, the range of the whole definition.
# A plain tuple, because an audit builds millions.
Occurrence = tuple[Range, bytes, bool, Range | None]

_DEFINITION = 1
_TYPESCRIPT_LOCAL = re.compile(rb"```ts\n(?:var|\(parameter\)) ([\w$]+):")


class Document:
    """One copy of a document. Its parts become Python objects only when asked for."""

    def __init__(self, tool: str, encoded: bytes) -> None:
        try:
            self._message = DOCUMENT.FromString(encoded)
        except DecodeError as error:
            raise UnreadableIndexError("it has a damaged document") from error
        self.tool = tool
        self.size = len(encoded)
        self._encoded = encoded
        self.text: bytes = self._message.text
        self.position_encoding: int = self._message.position_encoding

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """The occurrences, without those whose range is malformed: they claim nothing."""
        found: list[Occurrence] = []
        has_typed = bool(TYPED_RANGES.FromString(self._encoded).merged.ListFields())
        for each in self._message.occurrences:
            typed = has_typed and _typed(each, "single_line_range", "multi_line_range")
            if span := _range(typed or each.range[:]):
                if each.roles & _DEFINITION:
                    typed = has_typed and _typed(each, "single_line_body", "multi_line_body")
                    found.append((span, each.symbol, True, _range(typed or each.body[:])))
                else:
                    found.append((span, each.symbol, False, None))
        return found

    def defined_symbols(self) -> list[bytes]:
        """Returns the symbols that have a definition here, far faster than `occurrences`."""
        return [each.symbol for each in self._message.occurrences if each.roles & _DEFINITION]

    def documentation(self, symbol: bytes) -> list[str]:
        """Returns the Markdown that the indexer recorded for a symbol."""
        description = self._descriptions.get(symbol)
        entries = description.documentation if description else ()
        return [entry.decode("utf-8", "replace") for entry in entries]

    def local_name(self, symbol: bytes) -> str:
        """Returns the name of a local symbol, or "" if the indexer did not record it."""
        description = self._descriptions.get(symbol)
        if description is None:
            return ""
        name: bytes = description.display_name
        if self.tool == TYPESCRIPT:
            signature = _TYPESCRIPT_LOCAL.match(b"".join(description.documentation[:1]))
            name = signature[1] if signature else name
        return name.decode("utf-8", "replace")

    def signatures(self) -> set[tuple[bytes, bytes]]:
        """Returns each symbol with its encoded signature. Go's `_` may have several."""
        return {(each.symbol, each.signature) for each in self._message.symbols}

    def with_relationships_of(self, other: "Document") -> bytes:
        """Returns an encoded index of this document, whose symbols relate as the other's do."""
        index = INDEX(document=self._message)
        for each in index.document.symbols:
            if earlier := other._descriptions.get(each.symbol):
                each.relationships[:] = earlier.relationships
        encoded: bytes = index.SerializeToString()
        return encoded

    @cached_property
    def _descriptions(self) -> dict[bytes, Any]:
        return {each.symbol: each for each in self._message.symbols}


def _typed(occurrence: Any, single: str, multi: str) -> list[int]:
    if occurrence.HasField(single):
        span = getattr(occurrence, single)
        return [span.line, span.start, span.end]
    if occurrence.HasField(multi):
        span = getattr(occurrence, multi)
        return [span.start_line, span.start, span.end_line, span.end]
    return []


def _range(numbers: list[int]) -> Range | None:
    if len(numbers) == 3:
        line, start, end = numbers
        return (line, start, line, end) if line >= 0 and 0 <= start <= end else None
    if len(numbers) == 4 and min(numbers) >= 0 and numbers[:2] <= numbers[2:]:
        return numbers[0], numbers[1], numbers[2], numbers[3]
    return None
