"""The verdict types, and the confidence that each one earns."""

from collections.abc import Iterable
from datetime import UTC
from typing import Annotated, Literal, assert_never

from scip_fresh.model.frozen import AfterValidator, AwareDatetime, Field, Frozen

Confidence = Literal["high", "medium", "low"]


class CommitsBehind(Frozen):
    """Commits since `last_indexed` brought an input to content that was not indexed."""

    kind: Literal["commits_behind"] = "commits_behind"
    n: Annotated[int, Field(ge=1)]
    last_indexed: str


class DigestMismatch(Frozen):
    """The inputs now (`expected`) are not the inputs as indexed (`actual`)."""

    kind: Literal["digest_mismatch"] = "digest_mismatch"
    expected: str
    actual: str


class CoverageGap(Frozen):
    """There are source files that the index has never seen."""

    kind: Literal["coverage_gap"] = "coverage_gap"
    files_indexed: Annotated[int, Field(ge=0)]
    files_in_repo: Annotated[int, Field(ge=0)]


class IndexerError(Frozen):
    """Freshness cannot be told. `message` is a stable identifier."""

    kind: Literal["indexer_error"] = "indexer_error"
    message: str


StaleReason = Annotated[
    CommitsBehind | DigestMismatch | CoverageGap | IndexerError, Field(discriminator="kind")
]


class Fresh(Frozen):
    """The index provably describes its inputs."""

    kind: Literal["fresh"] = "fresh"
    indexed_at: Annotated[AwareDatetime, AfterValidator(lambda moment: moment.astimezone(UTC))]


class Stale(Frozen):
    """The index cannot be trusted, for `reason`."""

    kind: Literal["stale"] = "stale"
    reason: StaleReason


IndexFreshness = Annotated[Fresh | Stale, Field(discriminator="kind")]


def cannot_tell(message: str) -> Stale:
    """Returns the verdict for a check that could not reach an answer."""
    return Stale(reason=IndexerError(message=message))


def error_of(freshness: IndexFreshness) -> str | None:
    """Returns the identifier of the verdict's `IndexerError`, if it has one."""
    if isinstance(freshness, Stale) and isinstance(freshness.reason, IndexerError):
        return freshness.reason.message
    return None


def confidence_of(freshness: IndexFreshness) -> Confidence:
    """Returns how far answers from the index can be trusted."""
    if isinstance(freshness, Fresh):
        return "high"
    match freshness.reason:
        case CommitsBehind() | DigestMismatch():
            return "medium"
        case CoverageGap(files_indexed=indexed, files_in_repo=total):
            return "medium" if total and indexed * 10 >= total * 9 else "low"
        case IndexerError():
            return "low"
        case _:
            assert_never(freshness.reason)


def lowest(confidences: Iterable[Confidence]) -> Confidence:
    """Returns the lowest confidence, or high when there are none."""
    order: list[Confidence] = ["low", "medium", "high"]
    return min(confidences, key=order.index, default="high")
