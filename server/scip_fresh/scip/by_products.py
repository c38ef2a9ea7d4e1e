"""Tells the files that a build makes for itself from the files that a project is made of.

An indexer that drives a build also indexes what the build generates on the way. Those files are
made anew from the real inputs on every run, often with a commit id or a date in them, and a clean
checkout has none. So they are no inputs, and neither their absence nor their content proves
anything.
"""

import re
from collections.abc import Iterable

from scip_fresh.scip.tools import DOTNET, GO, JAVA

_BY_PRODUCTS = {
    # An entry of the build cache: a test's `main`, or what cgo made of a source.
    GO: r"(?:.*/)?[0-9a-f]{2}/[0-9a-f]{64}-d\Z",
    DOTNET: r"(?:.*/)?(?:obj|\.nuget)/",
    # Below `src`, these are names of packages.
    JAVA: r"(?:(?!src/)[^/]*/)*(?:target|build)/generated[^/]*/|bazel-out/",
}


def without_by_products(tool: str, documents: Iterable[str]) -> Iterable[str]:
    """Returns the documents, less those that this indexer's build generates."""
    if tool not in _BY_PRODUCTS:
        return documents
    is_by_product = re.compile(_BY_PRODUCTS[tool]).match
    return (document for document in documents if not is_by_product(document))
