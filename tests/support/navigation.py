"""Says whether an updated index navigates the same as a full one."""

from collections import defaultdict

from scip_fresh.scip.document import Occurrence, Range
from scip_fresh.scip.reader import IndexFile
from scip_fresh.scip.splice import Pieces
from scip_fresh.scip.wire import open_wire

Place = tuple[str, Range]

_FACTS_TAG = b"\xca\xb5\x03"


def navigation_differences(updated: object, full: object) -> list[str]:
    """Returns how two index files differ in documents, occurrences or where references land.

    A symbol's name may differ, and so may a reference that the full index leaves dangling.
    """
    (ours, our_jumps), (theirs, their_jumps) = _jumps(str(updated)), _jumps(str(full))
    found = [f"{path} is a document of only one index" for path in sorted(ours ^ theirs)]
    for place in sorted(our_jumps.keys() | their_jumps.keys()):
        landed, expected = our_jumps.get(place), their_jumps.get(place)
        if landed is None or expected is None:
            found.append(f"{place} is only in the {'full' if landed is None else 'updated'} index")
        elif expected and landed != expected:
            found.append(f"{place} lands on {sorted(landed)}, and should on {sorted(expected)}")
    return found


def unequal_pieces(updated: object, full: object) -> list[str]:
    """Returns the documents and external symbols whose bytes differ, which is a stricter test.

    It also covers hover text, and the facts on which the next update will rely.
    """
    ours, theirs = _pieces(str(updated)), _pieces(str(full))
    return sorted(
        name for name in ours.keys() | theirs.keys() if ours.get(name) != theirs.get(name)
    )


def differences_in_detail(updated: object, full: object) -> list[str]:
    """Adds the documents whose bytes differ in more than order, as a union's members may."""
    ours, theirs = _pieces(str(updated)), _pieces(str(full))
    unequal = unequal_pieces(updated, full)
    return navigation_differences(updated, full) + [
        name for name in unequal if sorted(ours.get(name, b"")) != sorted(theirs.get(name, b""))
    ]


def hover_differences(updated: object, full: object) -> list[str]:
    """Returns the documents that differ in more than order, leaving their facts aside."""

    def shown(path: object) -> dict[str, list[int]]:
        pieces = _pieces(str(path)).items()
        return {n: sorted(p.partition(n.encode())[2].partition(_FACTS_TAG)[0]) for n, p in pieces}

    ours, theirs = shown(updated), shown(full)
    return sorted(n for n in ours.keys() | theirs.keys() if ours.get(n) != theirs.get(n))


def _pieces(path: str) -> dict[str, bytes]:
    with open_wire(path) as wire:
        pieces = Pieces(wire)
        externals = {f"symbol {name!r}": piece for name, piece in pieces.externals.items()}
        return {name: piece.read() for name, piece in (pieces.documents | externals).items()}


def _jumps(path: str) -> tuple[set[str], dict[tuple[str, Range, bool], set[Place]]]:
    """Returns the documents, and the definitions that each occurrence leads to."""
    index = IndexFile(path)
    occurrences: list[tuple[str, Occurrence]] = [
        (name, occurrence)
        for name in index.documents
        for document in index.decode(name)
        for occurrence in document.occurrences
    ]

    def scoped(name: str, symbol: bytes) -> tuple[str, bytes]:
        return name if symbol.startswith(b"local ") else "", symbol

    definitions = defaultdict(set)
    for name, (span, symbol, defines, _) in occurrences:
        if defines:
            definitions[scoped(name, symbol)].add((name, span))
    jumps: dict[tuple[str, Range, bool], set[Place]] = defaultdict(set)
    for name, (span, symbol, defines, _) in occurrences:
        jumps[name, span, defines] |= definitions.get(scoped(name, symbol), set())
    return set(index.documents), dict(jumps)
