"""What was found out about one index, as plain values for the pure checks and the wording."""

from datetime import datetime
from typing import Literal, NamedTuple

from scip_fresh.model.coverage import Coverage
from scip_fresh.model.report import ChangeKind, Role

EVIDENCE = "evidence"
"""The slice key that holds a finding. No JSON file can put one of these types there."""


class Changed(NamedTuple):
    """How one input differs."""

    change: ChangeKind
    role: Role


class Distance(NamedTuple):
    """How HEAD stands to the indexed commit."""

    relation: Literal["ahead", "diverged", "before", "shallow", "gone"]
    commits: int = 0
    """The commits in `indexed..HEAD`, or 0 where git cannot count them."""

    @property
    def n(self) -> int:
        """Returns the count that a `CommitsBehind` reports."""
        return max(self.commits, 1)


class StampFinding(NamedTuple):
    """The inputs on disk, held against a stamp."""

    indexed_at: datetime
    expected: str
    actual: str
    sources_indexed: int
    changed: int
    sources_added: int
    unreadable: int
    behind: tuple[str, Distance] | None
    """The stamped commit and HEAD's distance from it, if commits caused a difference."""
    coverage: Coverage | None = None


class AuditFinding(NamedTuple):
    """An index with no stamp, held against the files that it describes."""

    mismatched: int
    expected: str


class Problem(NamedTuple):
    """Why there is nothing to compare."""

    identifier: str
