"""Reads the facts that `indexers/node/documents.js` puts at the end of each document.

`protocol.d.ts`, in the same folder as that file, says what they mean. Here a key is the first eight
bytes of its SHA-256 digest, taken as a number.
"""

import hashlib
import struct
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from scip_fresh.scip.splice import Piece, first_document
from scip_fresh.scip.wire import UnreadableIndexError, open_wire

_TRAILER = struct.Struct("<6I8s")
"""The length of each list, and the maker."""
_WORD_BYTES = 8


class CannotUpdateError(Exception):
    """Only a full run can help. The message says why, as a clause."""


class Facts(NamedTuple):
    """One document's facts. `offered` pairs up with `digests`, and `resting` with `rested_on`."""

    needs: Sequence[int]
    offered: Sequence[int]
    digests: Sequence[int]
    resting: Sequence[int]
    rested_on: Sequence[int]
    externals: Sequence[int]
    """The external symbols that the document uses."""


NO_FACTS = Facts((), (), (), (), (), ())


def key_for(name: bytes) -> int:
    """Returns the number that stands for a key, or for an external symbol."""
    return memoryview(hashlib.sha256(name).digest()).cast("Q")[0]


def is_updatable(index: str, maker: str) -> bool:
    """Returns whether this adapter and this indexer seem to have made an index file."""
    try:
        with open_wire(index) as wire:
            document = first_document(wire)
            return document is not None and _is_made_by(document, maker)
    except UnreadableIndexError:
        return False


def facts_of(document: Piece, maker: str) -> Facts:
    """Returns a document's facts, reading nothing else of it."""
    if not _is_made_by(document, maker):
        raise CannotUpdateError("another program made the old index")
    wire, start, end = document
    end -= _TRAILER.size
    *lengths, _ = _TRAILER.unpack(wire.read(end, end + _TRAILER.size))
    size = sum(lengths) * _WORD_BYTES
    if size > end - start or lengths[1] != lengths[2] or lengths[3] != lengths[4]:
        raise CannotUpdateError("the old index is damaged")
    words = memoryview(wire.read(end - size, end)).cast("Q")
    return Facts(*(words[first:last] for first, last in pairwise(accumulate(lengths, initial=0))))


def _is_made_by(document: Piece, maker: str) -> bool:
    """Returns whether a document ends in the facts of this adapter and this indexer."""
    wire, start, end = document
    return end - start > _TRAILER.size and wire.read(end - _WORD_BYTES, end).hex() == maker
