"""How much of a project an index covers, and why the rest is missing."""

from typing import Literal

from scip_fresh.model.verdicts import Frozen

Cause = Literal["project_failed", "skipped", "unsupported", "not_built", "dependencies_missing"]


class Gap(Frozen):
    """Something that the index lacks, for one cause. `summary` leads with the cause."""

    cause: Cause
    count: int
    paths: tuple[str, ...]
    summary: str

    @property
    def is_failure(self) -> bool:
        """Returns whether the indexer was to index these files, and did not."""
        return self.cause in ("project_failed", "skipped")


class Coverage(Frozen):
    """How many of a project's sources have a document. One with nothing to index counts."""

    sources: int
    indexed: int
    gaps: tuple[Gap, ...] = ()
