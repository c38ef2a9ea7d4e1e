"""Writes a new index from the parts of others, without decoding any document."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, NamedTuple

from scip_fresh.files.digests import CHUNK_BYTES, write_digested
from scip_fresh.scip.wire import CUT_OFF, UnreadableIndexError, Wire

_METADATA, _DOCUMENT, _EXTERNAL_SYMBOL = 1, 2, 3
_NAME = 1
"""The field that holds a document's path, and the name of a symbol or a tool."""
_TOOL, _PROJECT_ROOT = 2, 3
_LENGTH_PREFIXED = 2


class Piece(NamedTuple):
    """One whole field of an index, with its tag and its length."""

    wire: Wire
    start: int
    end: int

    def read(self) -> bytes:
        """Returns the field, which is an encoded index in its own right."""
        return self.wire.read(self.start, self.end)


class Pieces:
    """The top-level fields of an encoded index, by name. They are read when they are needed."""

    def __init__(self, wire: Wire) -> None:
        self.metadata: list[Piece] = []
        self.documents: dict[str, Piece] = {}
        self.externals: dict[bytes, Piece] = {}
        for number, body, piece in _fields(wire, 0, wire.size):
            if number == _METADATA:
                self.metadata.append(piece)
            elif number == _DOCUMENT:
                name = wire.read(*wire.find(_NAME, body, piece.end))
                path = name.decode(errors="surrogateescape")
                if self.documents.setdefault(path.replace("\\", "/"), piece) is not piece:
                    raise UnreadableIndexError("it has two documents for one file")
            elif number == _EXTERNAL_SYMBOL:
                self.externals[wire.read(*wire.find(_NAME, body, piece.end))] = piece


def first_document(wire: Wire) -> Piece | None:
    """Returns an index's first document, and reads no further."""
    return next(
        (piece for kind, _, piece in _fields(wire, 0, wire.size) if kind == _DOCUMENT), None
    )


def splice(
    output: str,
    old: Pieces,
    new: Iterable[Pieces],
    order: Iterable[str],
    is_used: Callable[[bytes], bool],
) -> str:
    """Writes the documents named in `order`, and then the external symbols that are still used.

    What `new` holds takes the place of what `old` holds under the same name. Returns the digest.
    """
    documents, externals = dict(old.documents), dict(old.externals)
    for pieces in new:
        documents |= pieces.documents
        externals |= pieces.externals
    chosen = [*old.metadata, *(documents[path] for path in order), *_sorted(externals, is_used)]
    return write_digested(output, sum(end - start for _, start, end in chosen), _chunks(chosen))


def relocate(output: IO[bytes], wire: Wire, project_root: str) -> None:
    """Writes a copy of an index that names another URI as the folder that it describes."""
    copied = 0
    for number, body, piece in _fields(wire, 0, wire.size):
        if number == _METADATA:
            fields = _fields(wire, body, piece.end)
            others = b"".join(each.read() for kind, _, each in fields if kind != _PROJECT_ROOT)
            output.writelines(_chunks([Piece(wire, copied, piece.start)]))
            output.write(_encode(_METADATA, others + _encode(_PROJECT_ROOT, project_root.encode())))
            copied = piece.end
    output.writelines(_chunks([Piece(wire, copied, wire.size)]))


def empty_index(tool: str) -> bytes:
    """Returns an index that names the tool that made it, and has no documents."""
    return _encode(_METADATA, _encode(_TOOL, _encode(_NAME, tool.encode())))


def _fields(wire: Wire, start: int, limit: int) -> Iterator[tuple[int, int, Piece]]:
    """Yields the number of each field of a message, where its value starts, and the whole field."""
    while start < limit:
        number, body, end = wire.field(start)
        if end > limit:
            raise UnreadableIndexError(CUT_OFF)
        yield number, body, Piece(wire, start, end)
        start = end


def _encode(number: int, value: bytes) -> bytes:
    head, size = [number << 3 | _LENGTH_PREFIXED], len(value)
    while size > 0x7F:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*head, size]) + value


def _chunks(pieces: list[Piece]) -> Iterator[bytes]:
    for wire, start, end in _joined(pieces):
        for position in range(start, end, CHUNK_BYTES):
            yield wire.read(position, min(position + CHUNK_BYTES, end))


def _sorted(externals: Mapping[bytes, Piece], is_used: Callable[[bytes], bool]) -> list[Piece]:
    return [externals[name] for name in sorted(externals) if is_used(name)]


def _joined(pieces: list[Piece]) -> Iterator[Piece]:
    """Joins neighbours, so that the untouched part of an index is copied in long runs."""
    run = pieces[0]
    for piece in pieces[1:]:
        if piece.wire is run.wire and piece.start == run.end:
            run = run._replace(end=piece.end)
        else:
            yield run
            run = piece
    yield run
