"""Reads the values that several kinds of slice share."""

from datetime import UTC, datetime

from scip_fresh.model.registry import Slice
from scip_fresh.model.verdicts import DigestMismatch, Fresh, IndexFreshness, Stale, cannot_tell

# A check has no clock, so this stands in where a slice records no time.
_NO_TIME = datetime(1970, 1, 1, tzinfo=UTC)


def unwrap(name: str, slice_: Slice) -> Slice:
    """Returns the slice itself, whether or not it is wrapped as `{name: {...}}`."""
    inner = slice_.get(name)
    return inner if isinstance(inner, dict) else slice_


def moment(value: object) -> datetime | None:
    """Returns the UTC time of an ISO 8601 text. Without a zone it names no moment."""
    if not isinstance(value, str):
        return None
    try:
        parsed = datetime.fromisoformat(value.strip().upper())
        return parsed.astimezone(UTC) if parsed.tzinfo else None
    except (ValueError, OverflowError):
        return None


def compare_versions(name: str, key: str, slice_: Slice) -> IndexFreshness:
    """Holds the version under `key` against the one under `expected_<key>`."""
    values = unwrap(name, slice_)
    actual, expected = values.get(key), values.get(f"expected_{key}")
    if not isinstance(actual, str) or not actual:
        return cannot_tell(f"upstream_{name}_unavailable")
    if expected is None or expected == actual:
        return Fresh(indexed_at=moment(values.get("last_indexed_at")) or _NO_TIME)
    return Stale(reason=DigestMismatch(expected=str(expected), actual=actual))
