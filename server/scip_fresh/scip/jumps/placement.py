"""Tells which of a document's definitions and references are still where the index has them."""

from bisect import bisect_left
from functools import cached_property

from scip_fresh.scip.jumps.mentions import Mention, Mentions
from scip_fresh.scip.jumps.owners import WORD, declared_names, headers, owner_names
from scip_fresh.scip.source import Source
from scip_fresh.scip.symbols import descriptors, is_local, is_method, spells, written_name
from scip_fresh.scip.tools import GO, RUST

# These stand in a reference without being part of its symbol: `Self`, `"./cart.js"`.
_STAND_INS = {"Self", "js", "jsx", "mjs", "cjs"}
# How many mentions on each side are looked at. A minified file has thousands on one line.
_REACH = 12


class Placement:
    """A document's mentions, laid over the text as it is now."""

    def __init__(self, indexed: Mentions, content: bytes) -> None:
        self._indexed = indexed
        self._stayed: dict[bytes, bool] = {}
        self._contradicted: dict[Mention, bool] = {}
        self.source = Source(content, indexed.tool, indexed.position_encoding)

    def definition_stayed(self, symbol: bytes) -> bool:
        """Says whether a jump still lands on one of the symbol's definitions here."""
        if self._indexed.tool == GO and symbol.endswith(b"/"):
            return True  # Each file of a package defines it, so a jump may land anywhere in one.
        if symbol not in self._stayed:
            spans = self._indexed.definitions[symbol]
            names = [
                Mention(line, start, end, symbol)
                for line, start, end_line, end in spans
                if line == end_line
                and start < end
                and not (line == start == 0 and symbol[-1:] == b"/")
            ]
            if names:
                spelled = [mention for mention in names if self._name(mention)]
                self._stayed[symbol] = any(map(self._is_still_defined, spelled or names))
            else:
                # This is the file's module, or has no name to look for.
                self._stayed[symbol] = min(spans)[0] < len(self.source.lines)
        return self._stayed[symbol]

    def reference_stayed(self, mention: Mention) -> bool:
        """Says whether the text shows that this place is still this reference's."""
        on_line = self._indexed.by_line[mention.line]
        at = bisect_left(on_line, (mention.line, mention.start))
        before, after = on_line[max(at - _REACH, 0) : at], on_line[at : at + _REACH]
        # In `a.run()` the word `run` is the same reference only if `a` is the same too.
        if not (self._is_confirmed(mention, before + after) and self._are_intact(before)):
            return False
        # A like line can slide here by chance, but hardly with its neighbours. An edit spoils one.
        beside = [self._indexed.beside(mention.line, step)[:_REACH] for step in (-1, 1)]
        if sum(not self._are_intact(group) for group in (after, *beside)) > 1:
            return False
        # What a function declares is used inside it, except a parameter named in a call.
        offset, text = self.locate(mention)
        is_private = any(step.kind == "method" for step in descriptors(mention.symbol)[:-1])
        if not is_private or self.source.text.startswith("=", offset + len(text)):
            return True
        return mention.symbol not in self._indexed.definitions or not self._has_another_owner(
            mention
        )

    def locate(self, mention: Mention) -> tuple[int, str]:
        """Returns the mention's offset and its text, which is "" unless it is whole words."""
        found = [each for each in self.source.readings(*mention[:3]) if each[1] == each[1].strip()]
        if len(found) > 1:
            name = self._name(mention)
            found.sort(key=lambda reading: not spells(reading[1], name))
        return found[0] if found else (0, "")

    def _name(self, mention: Mention) -> str:
        """Returns the symbol's name if the range is as wide as that name, else ""."""
        width = mention.end - mention.start
        name = self._indexed.local_names.get(mention.symbol) or written_name(mention.symbol, width)
        return name if width in self.source.widths(name) else ""

    def _is_still_defined(self, mention: Mention) -> bool:
        return not (self._is_contradicted(mention) or self._has_another_owner(mention))

    def _are_intact(self, mentions: list[Mention]) -> bool:
        return not any(map(self._is_contradicted, mentions))

    def _is_contradicted(self, mention: Mention) -> bool:
        if mention not in self._contradicted:
            text, name = self.locate(mention)[1], self._name(mention)
            holds = text and (not name or spells(text, name))
            self._contradicted[mention] = not (holds or self._is_rust_shorthand(mention))
        return self._contradicted[mention]

    def _is_rust_shorthand(self, mention: Mention) -> bool:
        """Says whether this is a crate's other name, an operator, or the space beside one."""
        if self._indexed.tool != RUST or mention.symbol in self._indexed.definitions:
            return False
        texts = [text for _, text in self.source.readings(*mention[:3])]
        if mention.symbol.endswith(b"/"):
            return any(map(WORD.fullmatch, texts))
        return is_method(mention.symbol) and any(len(t) < 3 and not WORD.search(t) for t in texts)

    def _is_confirmed(self, mention: Mention, neighbours: list[Mention]) -> bool:
        text = self.locate(mention)[1]
        if not text or self._is_spelled(mention):
            return bool(text)
        if self._name(mention) and not is_method(mention.symbol):
            return False
        # `new Cart`, `"./cart"` and `Cart as Basket` take their words from the symbol's path.
        words = set(WORD.findall(text.partition(" as ")[0]))
        path = " ".join(step.name for step in descriptors(mention.symbol))
        if path and words and words - _STAND_INS <= set(WORD.findall(path)):
            return text not in self._indexed.defined_names or not self._name(mention)
        if self._name(mention):
            return False
        # An alias or a local is spelled as it is where it is introduced.
        first, *others = self._indexed.alike[mention.symbol, mention.end - mention.start][:2]
        if any(self.locate(each)[1] == text for each in (others if mention == first else [first])):
            return True
        return (
            is_local(mention.symbol)
            and self._are_intact(neighbours)
            and any(map(self._is_spelled, neighbours))
        )

    def _is_spelled(self, mention: Mention) -> bool:
        name = self._name(mention)
        return bool(name) and spells(self.locate(mention)[1], name)

    def _has_another_owner(self, mention: Mention) -> bool:
        """Says whether a namesake, such as another class's `run`, has slid onto this place."""
        path = [step.name for step in descriptors(mention.symbol)]
        owners = owner_names(mention.symbol)
        if not owners:
            return False
        above = list(headers(self.source.lines, mention.line))
        text = "\n".join(self.source.lines[line][:1000] for line in above)
        missing = owners.difference(WORD.findall(text))
        declared = declared_names(text).difference(path)
        if not (missing and declared):
            return False
        # Headers that the index vouches for have not moved, whatever they are called.
        vouching = [self._indexed.by_line.get(line, []) for line in above]
        vouching.append(self._indexed.beside(mention.line, -1))
        if all(self._are_intact(mentions[:_REACH]) for mentions in vouching):
            return False
        # Otherwise the owner may only have been renamed, unless it or its usurper is known.
        return bool(missing & self._declared or declared & self._indexed.defined_names)

    @cached_property
    def _declared(self) -> set[str]:
        return declared_names(self.source.text)
