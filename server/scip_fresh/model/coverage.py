"""How much of a project an index covers, and why the rest is missing."""

from collections.abc import Callable, Iterable
from typing import Literal, Self, TypedDict

from scip_fresh.model.frozen import Frozen

Cause = Literal["project_failed", "skipped", "unsupported", "not_built", "dependencies_missing"]

_SHOWN_PATHS = 20


class ReportedGap(TypedDict):
    """A gap as an adapter tells it. Its paths are relative to the project's folder."""

    cause: Cause
    paths: list[str]
    summary: str


class Gap(Frozen):
    """Something that the index lacks, for one cause. `summary` leads with the cause."""

    cause: Cause
    count: int
    paths: tuple[str, ...]
    summary: str

    @property
    def holds_sources(self) -> bool:
        """Returns whether `paths` are sources that the index lacks."""
        return self.cause != "dependencies_missing"

    @property
    def is_failure(self) -> bool:
        """Returns whether the indexer was to index these files, and did not."""
        return self.cause in ("project_failed", "skipped")


class Coverage(Frozen):
    """How many of a project's sources have a document. One with nothing to index counts."""

    sources: int
    indexed: int
    gaps: tuple[Gap, ...] = ()
    """Each lists the first few of its paths."""

    @classmethod
    def of(cls, indexed: int, gaps: Iterable[Gap], is_excluded: Callable[[str], bool]) -> Self:
        """Sums up a stamp's gaps. A file that the user has since excluded is not missed."""
        kept = []
        for gap in gaps:
            paths = [path for path in gap.paths if not is_excluded(path)]
            if paths or not gap.paths:
                left = gap.count - len(gap.paths) + len(paths)
                shown = tuple(paths[:_SHOWN_PATHS])
                kept.append(gap.model_copy(update={"count": left, "paths": shown}))
        missing = sum(gap.count for gap in kept if gap.holds_sources)
        return cls(sources=indexed + missing, indexed=indexed, gaps=tuple(kept))

    @property
    def failures(self) -> list[Gap]:
        """Returns the gaps that make the index incomplete."""
        return [gap for gap in self.gaps if gap.is_failure]
