"""Decides whether a document provably does not describe a file."""

import re
from collections.abc import Iterator

from scip_fresh.scip.audit import python_rules, rules
from scip_fresh.scip.document import PYTHON, RUST, TYPESCRIPT, Document
from scip_fresh.scip.reader import IndexFile
from scip_fresh.scip.source import Source, decode

_RULES: dict[str, list[rules.Rule]] = {
    TYPESCRIPT: [rules.module_ends_with_file, rules.names_are_whole, rules.bodies_are_whole],
    RUST: [rules.module_ends_with_file, rules.names_are_whole, rules.bodies_are_whole],
    PYTHON: [rules.names_are_whole, python_rules.structure_matches],
}
_BUILD_MACHINE = re.compile(r"/|[A-Za-z]:/")


def fits(index: IndexFile, document: str, content: bytes) -> bool:
    """Returns False only if the document provably does not describe `content`."""
    return all(next(mismatches(copy, content), None) is None for copy in index.decode(document))


def may_be_absent(index: IndexFile, document: str) -> bool:
    """Says whether a checkout can rightly lack the file that the document names."""
    return bool(_BUILD_MACHINE.match(document))


def mismatches(document: Document, content: bytes) -> Iterator[rules.Mismatch]:
    """Yields each rule that fails, with the line where it does."""
    source = Source(content, document.tool, document.position_encoding)
    if not source.is_exact:
        # There is no telling how the indexer decoded these bytes.
        return
    if document.text:
        if decode(document.text)[0] != decode(content)[0]:
            yield "embedded text", 0
        return
    for rule in _RULES.get(document.tool, [rules.ranges_are_inside]):
        yield from rule(document, source)
