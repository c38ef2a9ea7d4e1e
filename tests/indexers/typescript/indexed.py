"""Indexes a folder through the adapter, and asks where jumps land."""

import json
import re
from collections import defaultdict

from scip_fresh.indexers.node.launch import GAPS_FILE
from scip_fresh.scip.reader import IndexFile

# The default libraries take most of a small project's time.
QUICK = {"lib": ["es5"], "types": [], "module": "esnext", "moduleResolution": "bundler"}


def tsconfig(include=None, **options):
    return {"compilerOptions": QUICK | options} | ({"include": include} if include else {})


class Indexed:
    def __init__(self, folder, root="", language="typescript"):
        self.path = folder.path / root
        self.symbols = folder.index(language, root)
        self.gaps = json.loads((folder.scratch / GAPS_FILE).read_text())
        index = IndexFile(folder.output)
        self.documents = {name: list(index.decode(name)) for name in index.documents}
        self.definitions = defaultdict(set)
        for name, [document] in self.documents.items():
            for span, symbol, defines, _ in document.occurrences:
                if defines:
                    self.definitions[self._scoped(name, symbol)].add(f"{name}:{span[0] + 1}")

    def at(self, name, word):
        """Returns the symbols at the last place where a file has this word."""
        text = (self.path / name).read_text(encoding="utf-8-sig")
        start = list(re.finditer(rf"\b{word}\b", text))[-1].start()
        place = text.count("\n", 0, start), start - text.rfind("\n", 0, start) - 1
        return {each[1] for each in self.documents[name][0].occurrences if each[0][:2] == place}

    def lands(self, name, word):
        """Returns the places, as `file:line`, to which that word leads."""
        found = (self.definitions.get(self._scoped(name, each), ()) for each in self.at(name, word))
        return sorted(set().union(*found))

    def undefined(self):
        """Returns the symbols that no document defines, but for the compiler's own."""
        return {
            symbol.decode()
            for name, [document] in self.documents.items()
            for _, symbol, _, _ in document.occurrences
            if self._scoped(name, symbol) not in self.definitions and b" typescript " not in symbol
        }

    @staticmethod
    def _scoped(name, symbol):
        return name if symbol.startswith(b"local ") else "", symbol
