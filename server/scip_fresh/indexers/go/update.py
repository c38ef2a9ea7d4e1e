"""Decides when scip-go can redo some packages alone, and joins their documents to the old index.

Another package's documents rest only on what this one declares. So an edit inside functions and
comments changes this package's documents alone. Two things keep such a run equal to a full one:

- The module's packages that it imports are indexed with it. From a compiled package, scip-go
  cannot name the fields of an anonymous struct.
- Which type implements which interface is copied from the old index, since a run finds that only
  among the packages that it loads.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable

from scip_fresh.files.manifests import strings, table
from scip_fresh.host.files import relative
from scip_fresh.host.programs import which
from scip_fresh.indexers.build_report import json_objects
from scip_fresh.scip.document import Document
from scip_fresh.scip.symbols import is_local

_FUNCTION = re.compile(rb"^func (?:\([^\n]*?\) )?(?!_\()\w", re.MULTILINE)
_DEPRECATED = re.compile(r"^Deprecated:", re.MULTILINE)
_IMPORTS = ("Imports", "TestImports", "XTestImports")


def may_be_alone(old: Document, content: bytes) -> bool:
    """Spares a run where a glance shows that a function was added or removed."""
    return sum(bool(body) for *_, body in old.occurrences) == len(_FUNCTION.findall(content))


def packages_for(
    folders: Collection[str], root: str, ask: Callable[[list[str]], str | None]
) -> list[str] | None:
    """Returns the arguments that make scip-go redo these folders, or None if none will do."""
    go, fields = which("go"), ",".join(("Dir", "ImportPath", "Name", "Module", *_IMPORTS))
    patterns = [f"./{folder}" for folder in sorted(folders)]
    listed = go and ask([go, "list", "-e", "-deps", "-test", f"-json={fields}", *patterns])
    packages = list(json_objects(listed or ""))
    names = {str(package["ImportPath"]): package.get("Name") for package in packages}
    needed = set()
    for package in packages:
        home = table(package, "Module").get("Dir")
        if "Dir" in package and isinstance(home, str) and os.path.samefile(home, root):
            folder = relative(str(package["Dir"]), home)
            needed.add(folder)
            paths = {path.split()[0] for kind in _IMPORTS for path in strings(package.get(kind))}
            # A signature names a package by its name alone, so it cannot tell two such apart.
            alike = Counter(names.get(path, path) for path in paths)
            if folder in folders and max(alike.values(), default=0) > 1:
                return None
    return [f"./{folder}" for folder in sorted(needed)] if needed.issuperset(folders) else None


def redone(old: Document, new: Document) -> bytes | None:
    """Returns the new document for the old index, or None if it declares anything differently."""
    return new.with_relationships_of(old) if _declared(old) == _declared(new) else None


def _declared(document: Document) -> Iterable[object]:
    """Returns all that another package can see of a file."""
    symbols = {
        (symbol, signature, any(map(_DEPRECATED.search, document.documentation(symbol))))
        for symbol, signature in document.signatures()
        if not is_local(symbol)
    }
    in_functions = {
        line for *_, body in document.occurrences if body for line in range(body[0], body[2] + 1)
    }
    # These tell apart what signatures do not: the imports, and the type that another is made from.
    named_outside = [
        symbol
        for (line, *_), symbol, _, _ in sorted(document.occurrences, key=lambda each: each[:2])
        if line not in in_functions and not is_local(symbol)
    ]
    return symbols, named_outside
