"""The verdict types are a public contract."""

import json
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from scip_fresh import (
    CommitsBehind,
    CoverageGap,
    DigestMismatch,
    Fresh,
    IndexerError,
    IndexFreshness,
    IndexHealth,
    Stale,
    confidence_of,
)

FRESHNESS = TypeAdapter(IndexFreshness)
NOON = datetime(2026, 1, 31, 12, tzinfo=UTC)
counts = st.integers(0, 10**9)
reasons = st.one_of(
    st.builds(CommitsBehind, n=st.integers(1), last_indexed=st.text()),
    st.builds(DigestMismatch, expected=st.text(), actual=st.text()),
    st.builds(CoverageGap, files_indexed=counts, files_in_repo=counts),
    st.builds(IndexerError, message=st.text()),
)
fresh = st.builds(Fresh, indexed_at=st.datetimes(timezones=st.just(UTC)))


@pytest.mark.parametrize(
    ("reason", "shape", "confidence"),
    [
        (CommitsBehind, {"kind": "commits_behind", "n": 2, "last_indexed": "9f"}, "medium"),
        (DigestMismatch, {"kind": "digest_mismatch", "expected": "a", "actual": "b"}, "medium"),
        (CoverageGap, {"kind": "coverage_gap", "files_indexed": 9, "files_in_repo": 10}, "medium"),
        (CoverageGap, {"kind": "coverage_gap", "files_indexed": 89, "files_in_repo": 99}, "low"),
        (CoverageGap, {"kind": "coverage_gap", "files_indexed": 0, "files_in_repo": 0}, "low"),
        (IndexerError, {"kind": "indexer_error", "message": "no"}, "low"),
    ],
)
def test_each_reasons_shape_and_confidence_is_as_documented(reason, shape, confidence):
    verdict = Stale(reason=reason(**{key: shape[key] for key in shape if key != "kind"}))
    assert json.loads(verdict.model_dump_json()) == {"kind": "stale", "reason": shape}
    assert confidence_of(verdict) == confidence


def test_a_fresh_entry_is_in_utc():
    verdict = Fresh(indexed_at=NOON.astimezone(timezone(timedelta(hours=2))))
    assert IndexHealth.of(verdict, None).model_dump(mode="json") == {
        "freshness": {"kind": "fresh", "indexed_at": "2026-01-31T12:00:00Z"},
        "confidence": "high",
        "current_commit": None,
        "last_indexed_at": "2026-01-31T12:00:00+00:00",
    }


@given(fresh | st.builds(Stale, reason=reasons))
def test_every_variant_survives_json(verdict):
    again = FRESHNESS.validate_json(verdict.model_dump_json())
    assert again == verdict
    assert type(getattr(again, "reason", again)) is type(getattr(verdict, "reason", verdict))


@pytest.mark.parametrize(
    "shape",
    [
        {"kind": "ripe"},
        {"kind": "stale", "reason": {"kind": "old_age"}},
        {"kind": "fresh", "indexed_at": NOON, "extra": 1},
        {"kind": "stale", "reason": {"kind": "indexer_error", "message": "m", "extra": 1}},
        {"kind": "fresh", "indexed_at": datetime(2026, 1, 31)},
        {"kind": "stale", "reason": {"kind": "commits_behind", "n": 0, "last_indexed": "9f"}},
    ],
)
def test_what_is_refused_raises_a_validation_error(shape):
    with pytest.raises(ValidationError):
        FRESHNESS.validate_python(shape)


def test_verdicts_cannot_be_changed():
    with pytest.raises(ValidationError):
        IndexerError(message="a").message = "b"
