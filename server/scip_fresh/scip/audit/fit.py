"""Decides whether a document provably does not describe a file."""

import re
from collections.abc import Iterator

from scip_fresh.files.lfs import stored_at
from scip_fresh.scip.audit import brace_rules, python_rules, rules
from scip_fresh.scip.document import Document
from scip_fresh.scip.reader import IndexFile
from scip_fresh.scip.source import Source, decode
from scip_fresh.scip.tools import CLANG, GO, JAVA, PYTHON, RUST, TYPESCRIPT

_RULES: dict[str, list[rules.Rule]] = {
    TYPESCRIPT: [rules.module_ends_with_file, rules.names_are_whole, rules.bodies_are_whole],
    RUST: [rules.module_ends_with_file, rules.names_are_whole, rules.bodies_are_whole],
    PYTHON: [rules.names_are_whole, python_rules.structure_matches],
    GO: [
        rules.names_are_whole,
        rules.bodies_are_whole,
        brace_rules.go_functions_end_their_lines,
        brace_rules.nothing_is_declared_after_the_end,
    ],
    JAVA: [brace_rules.java_names_are_spelled, brace_rules.nothing_is_declared_after_the_end],
}
# A line directive gives the code after it the positions of another file. Indexers that are built
# on the language's own compiler follow it.
_GO_LINE_DIRECTIVE = re.compile(r"^//line .*:\d|/\*line .*:\d", re.MULTILINE)
_LINE_DIRECTIVE = re.compile(
    r'^[ \t]*+#[ \t]*+(?:line[ \t(]++\d|\d++ "|ExternalSource\b)', re.MULTILINE | re.IGNORECASE
)
# What such directives lead to. scip-clang files the generated code's positions under these names.
_GENERATOR_INPUTS = (".y", ".yy", ".ypp", ".l", ".ll", ".lpp", ".lex", ".re", ".rl", ".gperf")


def fits(index: IndexFile, document: str, content: bytes) -> bool:
    """Returns False only if the document at this path provably does not describe `content`."""
    copies = index.decode(document)
    return all(next(mismatches(copy, document, content), None) is None for copy in copies)


def mismatches(document: Document, path: str, content: bytes) -> Iterator[rules.Mismatch]:
    """Yields each rule that fails, with the line where it does."""
    source = Source(content, document.tool, document.position_encoding)
    # There is no telling how the indexer decoded bytes that are not UTF-8, nor what is in LFS.
    if not source.is_exact or stored_at(content):
        return
    if document.text:
        if decode(document.text)[0] != decode(content)[0]:
            yield "embedded text", 0
        return
    for rule in _rules_for(document.tool, path, source.text):
        yield from rule(document, source)


def _rules_for(tool: str, path: str, text: str) -> list[rules.Rule]:
    if tool == JAVA and not path.endswith(".java"):
        # For Kotlin, a range ends at its start plus its text's length, over any number of lines.
        return [rules.ranges_start_inside]
    if tool == GO and "line " in text and _GO_LINE_DIRECTIVE.search(text):
        return []
    if tool in _RULES:
        return _RULES[tool]
    if _LINE_DIRECTIVE.search(text) or (tool == CLANG and path.endswith(_GENERATOR_INPUTS)):
        return []
    return [rules.ranges_start_inside, rules.ranges_end_inside]
