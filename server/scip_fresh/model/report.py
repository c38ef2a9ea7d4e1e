"""The report: the one model behind `--json`, the server and the library."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from scip_fresh.model.coverage import Coverage
from scip_fresh.model.frozen import Field, Frozen
from scip_fresh.model.steps import Step
from scip_fresh.model.verdicts import (
    Confidence,
    Fresh,
    IndexFreshness,
    Stale,
    confidence_of,
    error_of,
)

State = Literal["fresh", "stale", "unverified", "missing", "broken"]
ChangeKind = Literal["modified", "added", "deleted"]
Role = Literal["source", "config", "indexer", "dependency"]
Built = Literal["full", "updated", "adopted"]
IndexKind = Literal["scip", "artifact", "check"]
FileState = Literal["current", "changed", "misleading", "not_indexed", "unknown"]


class Change(Frozen):
    """One input that is not as it was indexed. `path` is exact: sanitise it to show it."""

    path: str
    change: ChangeKind
    role: Role


class LastFailure(Frozen):
    """Why the last re-index failed. `summary` leads with the cause, and with the fix if known."""

    summary: str
    log: str | None
    """The workspace path of the indexer's output, unless it failed before the indexer ran."""


class UnindexedProject(Frozen):
    """A project that has no index. `root` is exact, and "" for the workspace's top."""

    root: str
    language: str
    last_failure: LastFailure | None = None
    running: bool = False


class IndexHealth(Frozen):
    """The verdict on one index."""

    freshness: IndexFreshness
    confidence: Confidence
    current_commit: str | None
    last_indexed_at: str | None

    @classmethod
    def of(cls, freshness: IndexFreshness, head: str | None) -> Self:
        """Derives the entry from a verdict."""
        moment = freshness.indexed_at.isoformat() if isinstance(freshness, Fresh) else None
        return cls(
            freshness=freshness,
            confidence=confidence_of(freshness),
            current_commit=head,
            last_indexed_at=moment,
        )


class IndexDetails(Frozen):
    """What a person wants to know about one verdict. All text but the paths is sanitised."""

    state: State
    path: str
    summary: str
    changed: int = 0
    changes: tuple[Change, ...] = ()
    kind: IndexKind
    """A `check` judges a slice only: scip-fresh cannot rebuild it."""
    expected: bool = True
    """False only for the `scip` entry of a workspace with no index and none configured."""
    branch: str | None = None
    """The branch that is checked out now."""
    indexed_commit: str | None = None
    indexed_at: str | None = None
    indexer: str | None = None
    adopted: bool = False
    restorable: bool = False
    """Whether a re-index can restore a kept index instead of running the indexer."""
    notes: tuple[str, ...] = ()
    next_steps: tuple[Step, ...] = ()
    built: Built | None = None
    coverage: Coverage | None = None
    incomplete: bool = False
    """Whether it is stale only because the indexer failed on a part. No input has changed."""
    root: str = ""
    """The folder that the index is built in, or "" for the workspace's top."""
    language: str | None = None
    counts: bool = True
    """False for someone else's `*.scip` file beside an index of ours. It is only listed."""
    last_failure: LastFailure | None = None
    running: bool = False
    """Whether any process is re-indexing it."""
    unindexed_projects: tuple[UnindexedProject, ...] = ()
    """Like `notes`, these are about the whole workspace, and on the first entry only."""


class Report(Frozen):
    """The verdicts on every index of a workspace."""

    index_health: dict[str, IndexHealth]
    details: dict[str, IndexDetails]
    confidence: Confidence
    warnings: tuple[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*\.[a-z][a-z0-9_]*$")], ...]

    def exit_code(self, names: Iterable[str] | None = None) -> int:
        """Returns 0 if the named indexes are fresh, 3 if any is in doubt, else 1.

        The default is every index that counts.
        """
        counting = (name for name, details in self.details.items() if details.counts)
        chosen = counting if names is None else names
        verdicts = [self.index_health[name].freshness for name in chosen]
        if any(error_of(verdict) is not None for verdict in verdicts):
            return 3
        return int(any(isinstance(verdict, Stale) for verdict in verdicts))


class FileStatus(Frozen):
    """How far navigation from one file can be trusted, and which index says so."""

    index: str | None
    state: FileState

    def exit_code(self) -> int:
        """Returns 0 if it can be trusted, 1 if it cannot, and 3 if that is not known."""
        return {"current": 0, "unknown": 3}.get(self.state, 1)


class ReportOnFiles(Report):
    """The report with an answer for each path that was asked about, as it was spelled."""

    files: dict[str, FileStatus]
