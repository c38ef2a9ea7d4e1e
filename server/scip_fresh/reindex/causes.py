"""Finds, in a failed indexer's output, what to tell its user first."""

import os
import re
from collections.abc import Iterable

from scip_fresh.model.coverage import Gap

_KNOWN = {
    r"JavaScript heap out of memory": (
        "The indexer ran out of memory: raise Node's limit, for example with "
        "NODE_OPTIONS=--max-old-space-size=8192, or leave generated files out with exclude"
    ),
    r"ENOSPC|No space left on device": "The disk is full: free some space",
}
_ERROR = re.compile(r"(?i:\b(?:error|fatal|panic|failed)\b)|\w(?:Error|Exception)\b")
# Stack frames and quoted source lines mention errors too, but they are indented.
_NOISE = re.compile(r"\s|throw |Traceback |Node\.js v\d")


def cause_of(lines: list[str], gaps: Iterable[Gap]) -> str:
    """Returns the likeliest cause, with its fix where that is known. It is "" for a silent run."""
    output = "\n".join(lines)
    known = (cause for pattern, cause in _KNOWN.items() if re.search(pattern, output))
    missing = (gap.summary for gap in gaps if gap.cause == "dependencies_missing")
    telling = [line for line in lines if not _NOISE.match(line)]
    causes = [*known, *missing, *filter(_ERROR.search, telling), *telling[-1:]]
    return causes[0].rstrip(".:") if causes else ""


def without_our_paths(text: str, workspace: str, scratch: str) -> str:
    """Takes the scratch folder out of some output, and shortens the paths in the workspace."""
    anywhere = rf"[^\s'\"(=]{{0,300}}{re.escape(os.path.basename(scratch))}"
    for folder in (workspace, workspace.replace(os.sep, "/")):
        text = re.sub(re.escape(folder) + r"[\\/]", "", text)
    return re.sub(anywhere + r"(?:[\\/][^\s'\"():,]*)?", "(a temporary file)", text)
