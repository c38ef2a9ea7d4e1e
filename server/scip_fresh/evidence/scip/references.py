"""Finds the references in a file whose jump would now land wrong."""

from array import array
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from scip_fresh.evidence.scip.cache import Cache
from scip_fresh.evidence.scip.outline import Outline
from scip_fresh.evidence.scip.placement import Placement
from scip_fresh.evidence.scip.reader import IndexFile
from scip_fresh.evidence.scip.symbols import is_local

_MEBIBYTE = 1 << 20


class Misleading(NamedTuple):
    """A reference whose definition has moved or gone. Columns are code points."""

    line: int
    start: int
    end: int
    symbol: str
    name: str
    target: str
    target_line: int
    gone: bool


class _Targets:
    """Which changed documents define the symbols that one document takes from elsewhere."""

    def __init__(self, outline: Outline) -> None:
        self.wanted = {
            hash(symbol): symbol
            for symbol in outline.references
            if not is_local(symbol) and symbol not in outline.definitions
        }
        self.examined: set[str] = set()
        self.defined_in: dict[str, list[bytes]] = {}


class ReferenceFinder:
    """Answers for one index, and remembers enough that the next keystroke is cheap."""

    def __init__(self, index: IndexFile) -> None:
        self._index = index
        # An outline takes some four times the memory of its encoded form.
        self._outlines = Cache[Outline](4 * _MEBIBYTE, lambda outline: outline.size + 1000)
        self._placements = Cache[Placement | None](
            4 * _MEBIBYTE, lambda placement: 1000 + (placement.size if placement else 0)
        )
        self._defined = Cache["array[int]"](24 * _MEBIBYTE, lambda hashes: 300 + 8 * len(hashes))
        self._targets = Cache[_Targets](16, lambda _: 1)

    def misleading(
        self,
        document: str,
        content: bytes,
        changed: Mapping[str, str],
        read: Callable[[str], bytes | None],
        limit: int | None = None,
    ) -> list[Misleading]:
        """Returns the first `limit` references in `document` whose definition has moved or gone.

        `changed` gives a version token for each document whose text may differ from what was
        indexed, and `read` gives such a document's content, or None if it is gone.
        """
        if not changed or document not in self._index.documents:
            return []
        outline = self._outline(document)
        here = Placement(outline, content)
        displaced = self._displaced_elsewhere(document, outline, changed, read)
        if document in changed:
            for symbol in outline.references.keys() & outline.definitions.keys():
                if not here.definition_stayed(symbol):
                    displaced[symbol] = document, min(outline.definitions[symbol])[0], False
        found: list[Misleading] = []
        mentions = {mention for symbol in displaced for mention in outline.references[symbol]}
        for mention in sorted(mentions):
            if limit is not None and len(found) >= limit:
                break
            offset, name = here.locate(mention)
            if name and (document not in changed or here.reference_stayed(mention)):
                line, start = here.source.editor_position(offset)
                symbol_text = mention.symbol.decode("utf-8", "replace")
                target = displaced[mention.symbol]
                found.append(Misleading(line, start, start + len(name), symbol_text, name, *target))
        return sorted(found)

    def _displaced_elsewhere(
        self,
        document: str,
        outline: Outline,
        changed: Mapping[str, str],
        read: Callable[[str], bytes | None],
    ) -> dict[bytes, tuple[str, int, bool]]:
        """Returns the target, its line and whether it is gone, for each symbol that moved."""
        targets = self._targets.get(document, partial(_Targets, outline))
        for other in changed.keys() - targets.examined:
            hashes = self._defined.get(other, partial(self._defined_hashes, other))
            if shared := targets.wanted.keys() & hashes:
                targets.defined_in[other] = [targets.wanted[each] for each in shared]
            targets.examined.add(other)
        displaced: dict[bytes, tuple[str, int, bool]] = {}
        stayed = set()
        for other in sorted(targets.defined_in.keys() & changed.keys()):
            definitions = self._outline(other).definitions
            there = self._placements.get(other, partial(self._place, other, read), changed[other])
            for symbol in filter(definitions.__contains__, targets.defined_in[other]):
                if there and there.definition_stayed(symbol):
                    stayed.add(symbol)
                else:
                    displaced.setdefault(symbol, (other, min(definitions[symbol])[0], not there))
        return {symbol: target for symbol, target in displaced.items() if symbol not in stayed}

    def _outline(self, document: str) -> Outline:
        return self._outlines.get(document, lambda: Outline(self._index.decode(document)))

    def _place(self, document: str, read: Callable[[str], bytes | None]) -> Placement | None:
        content = read(document)
        return None if content is None else Placement(self._outline(document), content)

    def _defined_hashes(self, document: str) -> "array[int]":
        copies = self._index.decode(document)
        return array("q", {hash(symbol) for copy in copies for symbol in copy.defined_symbols()})
