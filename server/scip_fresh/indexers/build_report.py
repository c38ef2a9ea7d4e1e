"""What a build tool says about the project that its indexer has just read.

A home's `plan` sets `Launch.build_report`. That returns a `BuildReport`, or None if the tool cannot
answer. The inputs are then every source and configuration file of that language in the workspace.
"""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from scip_fresh.files.manifests import Table
from scip_fresh.model.coverage import Cause, ReportedGap
from scip_fresh.model.text import count, some_of


class FinishedRun(NamedTuple):
    """What a home is told, to make its report."""

    documents: Collection[str]
    """As the index spells them, by-products included."""
    missing: list[str]
    """The sources that hold something and have no document, relative to the project's folder."""
    log: str
    """The absolute path of what the indexer printed."""
    ask: Callable[[list[str]], str | None]
    """Runs a command in the project's folder. Returns all that it printed, or None if it failed."""


class BuildReport(NamedTuple):
    """Inputs beyond the recipe's patterns in the project's folder. Paths are absolute."""

    trees: Collection[str] = ()
    """Folders in and below which the patterns apply too."""
    folders: Collection[str] = ()
    """Folders whose own files the patterns apply to, even those that git ignores."""
    files: Collection[str] = ()
    """Inputs whether or not git ignores them, and whether or not they exist."""
    gaps: Collection[ReportedGap] = ()
    is_complete: bool = True
    """If not, the whole workspace counts as well."""


def json_objects(output: str) -> Iterator[Table]:
    """Yields the objects that a tool printed, passing over its messages of progress."""
    decode = json.JSONDecoder().raw_decode
    for start in re.finditer(r"^\{", output, re.MULTILINE):
        with suppress(ValueError):
            yield decode(output, start.start())[0]


def gaps_of(cause: Cause, paths: Iterable[str], summary: str) -> list[ReportedGap]:
    """Returns one gap, or none if there are no paths. In `summary`, `{files}` stands for them."""
    names = sorted(paths)
    files = f"{count(len(names), 'file')} ({some_of(names)})"
    gap = ReportedGap(cause=cause, paths=names, summary=summary.replace("{files}", files))
    return [gap] if names else []
