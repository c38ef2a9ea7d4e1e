"""Finds the documents of a SCIP index, and reads them one at a time."""

import posixpath
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from scip_fresh.model.text import sanitise
from scip_fresh.scip.wire import CUT_OFF, NOT_SCIP, UnreadableIndexError, Wire, open_wire

if TYPE_CHECKING:
    from scip_fresh.scip.document import Document

__all__ = [
    "Contents",
    "IndexFile",
    "Tool",
    "UnreadableIndexError",
    "read_project_root",
    "read_tool",
]

MAX_INDEX_BYTES = 64 << 30
MAX_DOCUMENT_BYTES = 256 << 20
MAX_DOCUMENT_FIELDS = 4_000_000
MAX_DOCUMENTS = 4_000_000
MAX_NAME_BYTES = 4096

_METADATA, _DOCUMENT, _EXTERNAL_SYMBOL = 1, 2, 3
_SIZE_BITS = MAX_DOCUMENT_BYTES.bit_length()


Contents = tuple[int, dict[str, int], dict[str, list[int]], list[tuple[str, str]], list[int]]
"""The size of an index and what a scan of it found, in types that `marshal` takes."""


class Tool(NamedTuple):
    """The indexer that wrote an index."""

    name: str
    version: str

    @property
    def label(self) -> str | None:
        """Returns the name and version, for showing."""
        return sanitise(f"{self.name} {self.version}", 100).strip() or None


def read_tool(path: str) -> Tool:
    """Returns the indexer that the index at `path` names, reading no further than that."""
    with open_wire(path) as wire:
        return _tool(wire, *_metadata(wire))


def read_project_root(path: str) -> str:
    """Returns the URI of the folder that the index was built in, on the machine that built it."""
    with open_wire(path) as wire:
        return _name(wire, 3, *_metadata(wire))


class IndexFile:
    """The table of contents of an index. It never changes, so threads can share it."""

    def __init__(self, path: str, known: Contents | None = None) -> None:
        """`known` is the `contents` of an index with the same bytes, which spares the scan."""
        self.path = path
        # A place is a start and a size in one integer, which takes a third of a tuple's memory.
        self._places: dict[str, int] = {}
        self._repeats: dict[str, list[int]] = {}
        # Indexes can be joined with `cat`; each part then starts with its own metadata.
        self._tools: list[tuple[str, str]] = []
        self._tool_starts: list[int] = []
        with open_wire(path) as wire:
            self._identity = wire.identity
            if known and known[0] == wire.size:
                _, self._places, self._repeats, self._tools, self._tool_starts = known
            else:
                self._scan(wire)
            self._require_unchanged(wire)
        self.contents: Contents = (
            wire.size,
            self._places,
            self._repeats,
            self._tools,
            self._tool_starts,
        )
        self.tool = Tool(*self._tools[0])
        self.documents: Collection[str] = self._places.keys()

    def validate(self) -> None:
        """Decodes every document, one at a time, and raises if one is damaged."""
        for document in self.documents:
            for _ in self.decode(document):
                pass

    def decode(self, document: str) -> Iterator["Document"]:
        """Yields each distinct copy of a document: none if the index does not hold it."""
        # The decoder takes 21 ms to load, and the check of a stamped index needs none.
        from scip_fresh.scip.document import Document

        if document not in self._places:
            return
        previous = None
        for place in (self._places[document], *self._repeats.get(document, ())):
            start, size = divmod(place, 1 << _SIZE_BITS)
            with open_wire(self.path, MAX_DOCUMENT_FIELDS) as wire:
                self._require_unchanged(wire)
                # Decoded, a field of two bytes takes fifty times that, so size alone is no bound.
                if size > 2 * MAX_DOCUMENT_FIELDS:
                    wire.walk(start, start + size)
                encoded = wire.read(start, start + size)
                self._require_unchanged(wire)
            if encoded != previous:
                tool, _ = self._tools[max(bisect_right(self._tool_starts, start) - 1, 0)]
                yield Document(tool, encoded)
            previous = encoded

    def _scan(self, wire: Wire) -> None:
        for count, (number, start, end) in enumerate(_fields(wire)):
            if number == _METADATA:
                tool = _tool(wire, start, end)
                if self._tools[-1:] != [tool]:
                    self._tools.append((tool.name, tool.version))
                    self._tool_starts.append(start)
            elif end - start > MAX_DOCUMENT_BYTES:
                raise UnreadableIndexError(
                    f"it has a document larger than {MAX_DOCUMENT_BYTES >> 20} MiB"
                )
            elif path := _normalise(_name(wire, 1, start, end)):
                place = start << _SIZE_BITS | end - start
                if self._places.setdefault(path, place) != place:
                    self._repeats.setdefault(path, []).append(place)
            if count > MAX_DOCUMENTS:
                raise UnreadableIndexError(f"it has more than {MAX_DOCUMENTS:,} documents")

    def _require_unchanged(self, wire: Wire) -> None:
        if wire.current_identity() != self._identity:
            raise UnreadableIndexError("it changed while it was being read")


def _fields(wire: Wire) -> Iterable[tuple[int, int, int]]:
    """Yields the metadata and the documents. Raises at the end if there was no metadata."""
    if wire.size == 0:
        raise UnreadableIndexError("it is empty")
    if wire.size > MAX_INDEX_BYTES:
        raise UnreadableIndexError(f"it is larger than {MAX_INDEX_BYTES >> 30} GiB")
    has_metadata = False
    end = 0
    while end < wire.size:
        number, start, end = wire.field(end)
        # A later schema may add fields, but a file that opens with one is something else.
        if not has_metadata and number not in (_METADATA, _DOCUMENT, _EXTERNAL_SYMBOL):
            raise UnreadableIndexError(NOT_SCIP)
        if end > wire.size:
            raise UnreadableIndexError(CUT_OFF)
        has_metadata = has_metadata or number == _METADATA
        if number in (_METADATA, _DOCUMENT):
            yield number, start, end
    if not has_metadata:
        raise UnreadableIndexError(NOT_SCIP)


def _metadata(wire: Wire) -> tuple[int, int]:
    return next((start, end) for number, start, end in _fields(wire) if number == _METADATA)


def _tool(wire: Wire, start: int, end: int) -> Tool:
    wire.walk(start, end)
    start, end = wire.find(2, start, end)
    return Tool(_name(wire, 1, start, end), _name(wire, 2, start, end))


def _name(wire: Wire, number: int, start: int, end: int) -> str:
    start, end = wire.find(number, start, end)
    if end - start > MAX_NAME_BYTES:
        raise UnreadableIndexError(f"it has a path or name longer than {MAX_NAME_BYTES:,} bytes")
    name = wire.read(start, end).decode("utf-8", "surrogateescape")
    if "\0" in name:
        raise UnreadableIndexError("it has a path or name with a NUL byte")
    return name


def _normalise(path: str) -> str:
    """Returns the path in its one spelling, or "" if it names the root rather than a file."""
    path = posixpath.normpath(path.replace("\\", "/"))
    return "" if path == "." else path
