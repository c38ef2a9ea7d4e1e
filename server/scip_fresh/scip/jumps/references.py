"""Finds the references in a file whose jump would now land wrong."""

from array import array
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

from scip_fresh.scip.jumps.cache import Cache
from scip_fresh.scip.jumps.mentions import Mentions
from scip_fresh.scip.jumps.placement import Placement
from scip_fresh.scip.reader import IndexFile
from scip_fresh.scip.symbols import is_local

_MEBIBYTE = 1 << 20

# The defining document, the line that the index has, and whether the file is gone.
_Jump = tuple[str, int, bool]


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

    def __init__(self, indexed: Mentions) -> None:
        self.wanted = {
            hash(symbol): symbol
            for symbol in indexed.references
            if not is_local(symbol) and symbol not in indexed.definitions
        }
        # How many of the documents that ever changed have been looked through.
        self.examined = 0
        self.defined_in: dict[str, list[bytes]] = {}
        # For each of those: its version, and each symbol's jump if that now lands wrong.
        self.verdicts: dict[str, tuple[str, dict[bytes, _Jump | None]]] = {}


class ReferenceFinder:
    """Answers for one index, and remembers enough that the next keystroke is cheap."""

    def __init__(self, index: IndexFile) -> None:
        self._index = index
        # Entries weigh their encoded size, and take a few times that in memory.
        self._mentions_of = Cache[Mentions](8 * _MEBIBYTE, lambda indexed: 1000 + indexed.size)
        self._defined = Cache["array[int]"](24 * _MEBIBYTE, lambda hashes: 300 + 8 * len(hashes))
        self._targets = Cache[_Targets](100_000, lambda targets: 500 + len(targets.wanted))
        self._ever_changed: dict[str, None] = {}
        self._displaced = Cache[set[bytes]](200_000, lambda symbols: 100 + len(symbols))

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
        indexed = self._indexed(document)
        here = Placement(indexed, content)
        displaced = self._displaced_elsewhere(document, indexed, changed, read)
        if document in changed:
            for symbol in indexed.references.keys() & indexed.definitions.keys():
                if not here.definition_stayed(symbol):
                    displaced[symbol] = document, min(indexed.definitions[symbol])[0], False
        found: list[Misleading] = []
        mentions = {mention for symbol in displaced for mention in indexed.references[symbol]}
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

    def displaced(self, document: str, version: str, content: bytes) -> set[bytes]:
        """Returns the symbols whose definition in a document is out of place in this content."""

        def find() -> set[bytes]:
            now = Placement(self._indexed(document), content)
            return {each for each in self.shared(document) if not now.definition_stayed(each)}

        return self._displaced.get(document, find, version)

    def shared(self, document: str) -> set[bytes]:
        """Returns the symbols that a document defines and that others could refer to."""
        return {symbol for symbol in self._indexed(document).definitions if not is_local(symbol)}

    def refers_to_any(self, document: str, symbols: set[bytes]) -> bool:
        """Returns whether a document takes any of these symbols from elsewhere."""
        wanted = self._targets.get(document, lambda: _Targets(self._indexed(document))).wanted
        return not symbols.isdisjoint(wanted.values())

    def _displaced_elsewhere(
        self,
        document: str,
        indexed: Mentions,
        changed: Mapping[str, str],
        read: Callable[[str], bytes | None],
    ) -> dict[bytes, _Jump]:
        """Returns the jump of each symbol that has no definition left in place."""
        targets = self._targets.get(document, partial(_Targets, indexed))
        self._ever_changed.update(dict.fromkeys(changed.keys() - self._ever_changed.keys()))
        for other in islice(self._ever_changed, targets.examined, None):
            hashes = self._defined.get(other, partial(self._defined_hashes, other))
            if shared := targets.wanted.keys() & hashes:
                targets.defined_in[other] = [targets.wanted[each] for each in shared]
            targets.examined += 1
        jumps: dict[bytes, _Jump | None] = {}
        for other in sorted(filter(changed.__contains__, targets.defined_in)):
            if other not in targets.verdicts or targets.verdicts[other][0] != changed[other]:
                verdicts = self._judge(other, targets.defined_in[other], read(other))
                targets.verdicts[other] = changed[other], verdicts
            for symbol, jump in targets.verdicts[other][1].items():
                if jump is None or symbol not in jumps:
                    jumps[symbol] = jump
        return {symbol: jump for symbol, jump in jumps.items() if jump}

    def _judge(
        self, document: str, symbols: list[bytes], content: bytes | None
    ) -> dict[bytes, _Jump | None]:
        """Returns None for each symbol whose definition stayed in place, else its jump."""
        indexed = self._indexed(document)
        now = None if content is None else Placement(indexed, content)
        return {
            symbol: None
            if now and now.definition_stayed(symbol)
            else (document, min(indexed.definitions[symbol])[0], now is None)
            for symbol in symbols
            if symbol in indexed.definitions
        }

    def _indexed(self, document: str) -> Mentions:
        return self._mentions_of.get(document, lambda: Mentions(self._index.decode(document)))

    def _defined_hashes(self, document: str) -> "array[int]":
        copies = self._index.decode(document)
        return array("q", {hash(symbol) for copy in copies for symbol in copy.defined_symbols()})
