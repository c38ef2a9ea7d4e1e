"""Tells which of a document's definitions and references are still where the index has them."""

import re
from collections.abc import Iterator

from scip_fresh.evidence.scip.document import Range
from scip_fresh.evidence.scip.outline import Mention, Outline
from scip_fresh.evidence.scip.source import Columns, Source
from scip_fresh.evidence.scip.symbols import descriptors, spells, written_name

_WORD = re.compile(r"[\w$]+")
_DECLARATION = re.compile(
    r"\s*(?:(?:export|default|declare|abstract|public|private|final|async|unsafe|pub\S*) )*+"
    r"(?:class|interface|enum|struct|trait|impl|def|fn|function)\b"
)
_FARTHEST_OWNER = 5000


class Placement:
    """A document's outline, laid over the text as it is now."""

    def __init__(self, outline: Outline, content: bytes) -> None:
        self._outline = outline
        self._stayed: dict[bytes, bool] = {}
        self.source = Source(content, outline.tool, outline.position_encoding)
        self.size = outline.size + len(content)

    def definition_stayed(self, symbol: bytes) -> bool:
        """Says whether a jump still lands on one of the symbol's definitions here."""
        if symbol not in self._stayed:
            spans = self._outline.definitions[symbol]
            self._stayed[symbol] = any(self._stayed_at(span, symbol) for span in spans)
        return self._stayed[symbol]

    def reference_stayed(self, mention: Mention) -> bool:
        """Says whether the text shows that this place is still this reference's."""
        if not self._is_confirmed(mention):
            return False
        # In `a.run()` the word `run` is the same reference only if `a` is the same too.
        before = [
            each for each in self._outline.by_line[mention.line] if each.start < mention.start
        ]
        return not any(map(self._is_contradicted, before[-8:]))

    def locate(self, mention: Mention) -> Columns | None:
        """Returns the mention's columns, if they hold whole words."""
        line, start, end, _ = mention
        text = self.source.lines[line] if line < len(self.source.lines) else ""
        found = [
            (first, last)
            for first, last in self.source.columns(line, start, end)
            if first < last
            and not (text[first].isspace() or text[last - 1].isspace())
            and not (self.source.splits_word(line, first) or self.source.splits_word(line, last))
        ]
        if len(found) > 1:
            name = self._name(mention)
            found.sort(key=lambda columns: not spells(text[columns[0] : columns[1]], name))
        return found[0] if found else None

    def _stayed_at(self, span: Range, symbol: bytes) -> bool:
        line, start, end_line, end = span
        if line != end_line or start == end:
            # This is a module, or has no name to look for.
            return line < len(self.source.lines)
        mention = Mention(line, start, end, symbol)
        if self._is_contradicted(mention):
            return False
        return not self._has_another_owner(mention)

    def _text(self, mention: Mention) -> str:
        columns = self.locate(mention)
        return self.source.lines[mention.line][columns[0] : columns[1]] if columns else ""

    def _name(self, mention: Mention) -> str:
        """Returns the symbol's name if the range is as wide as that name, else ""."""
        width = mention.end - mention.start
        name = self._outline.local_names.get(mention.symbol) or written_name(mention.symbol, width)
        if name == "constructor" and width != len(name):
            # `new Cart()` refers to the constructor by the name of its class.
            name = descriptors(mention.symbol)[-2:][0].name
        return name if width in self.source.widths(name) else ""

    def _is_confirmed(self, mention: Mention) -> bool:
        text, name = self._text(mention), self._name(mention)
        if not text:
            return False
        if name and spells(text, name):
            return True
        # An alias or a local has its spelling from its first mention, which introduces it.
        first, *others = self._outline.alike[mention.symbol, mention.end - mention.start][:2]
        witnesses = others if mention == first else [first]
        return not name and any(self._text(witness) == text for witness in witnesses)

    def _is_contradicted(self, mention: Mention) -> bool:
        text, name = self._text(mention), self._name(mention)
        return not text or bool(name and not spells(text, name))

    def _has_another_owner(self, mention: Mention) -> bool:
        """Says whether a namesake, such as another class's `run`, has slid onto this place."""
        path = descriptors(mention.symbol)[:-1]
        owners = [step.name for step in path if step.kind not in ("namespace", "meta")]
        if not owners or not _WORD.fullmatch(owners[-1]):
            return False
        headers = list(self._headers(mention.line))
        return any(map(_DECLARATION.match, headers)) and not any(
            owners[-1] in _WORD.findall(header) for header in headers
        )

    def _headers(self, line: int) -> Iterator[str]:
        """Yields the line and those that it is indented under."""
        depth = None
        for text in reversed(self.source.lines[max(line - _FARTHEST_OWNER, 0) : line + 1]):
            code = text.lstrip()
            indent = len(text) - len(code)
            if code and (depth is None or indent < depth):
                yield text
                # A line such as `) {` ends a header that began at the same depth.
                continues = code.startswith((")", "]", ">", "{", "where"))
                depth = indent + continues
                if depth == 0:
                    return
