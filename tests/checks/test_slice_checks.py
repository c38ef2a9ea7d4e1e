"""Each row of the built-in checks, as pure functions."""

import pytest

from scip_fresh import default_freshness_registry

HEAD, WHEN = "a" * 40, "2026-01-31T09:00:00+00:00"
SCIP = {
    "last_indexed_commit": HEAD,
    "files_indexed": 5,
    "files_in_repo": 5,
    "indexer_errors": 0,
    "last_indexed_at": WHEN,
}
TRACE = {"built_image_digest": "i", "last_traced_image_digest": "i", "last_traced_at": WHEN}


def outcome(name, slice_):
    verdict = default_freshness_registry.dispatch_one(name, {name: slice_}, HEAD)
    if verdict.kind == "fresh":
        return verdict.indexed_at.isoformat()
    return getattr(verdict.reason, "message", verdict.reason.kind)


@pytest.mark.parametrize(
    ("slice_", "expected"),
    [
        ({}, "upstream_scip_unavailable"),
        *(({k: v for k, v in SCIP.items() if k != key}, "scip_slice_malformed") for key in SCIP),
        (SCIP | {"files_indexed": True}, "scip_slice_malformed"),
        (SCIP | {"indexer_errors": "0"}, "scip_slice_malformed"),
        (SCIP | {"last_indexed_at": "01/02/2026"}, "scip_slice_malformed"),
        (SCIP | {"last_indexed_at": "2026-01-31T09:00:00"}, "scip_slice_malformed"),
        (SCIP | {"last_indexed_commit": "b", "files_indexed": 1}, "commits_behind"),
        (SCIP | {"files_indexed": 1, "indexer_errors": 2}, "coverage_gap"),
        (SCIP | {"indexer_errors": 2}, "indexer_reported_2_errors"),
        (SCIP, WHEN),
        (SCIP | {"last_indexed_at": "2026-01-31 10:00:00.000+01:00"}, WHEN),
        (SCIP | {"last_indexed_at": "20260131t090000z"}, WHEN),
        ({"evidence": [WHEN, "", "", 0, 0, 0, 0, None]}, "scip_slice_malformed"),
    ],
)
def test_scip_slices_get_their_documented_verdicts(slice_, expected):
    assert outcome("scip", slice_) == expected


@pytest.mark.parametrize(
    ("slice_", "expected"),
    [
        ({}, "upstream_runtime_trace_unavailable"),
        (
            TRACE | {"trace_coverage_confidence": "unavailable"},
            "upstream_runtime_trace_unavailable",
        ),
        (TRACE | {"built_image_digest": 7}, "runtime_trace_slice_malformed"),
        (TRACE | {"last_traced_at": "soon"}, "runtime_trace_slice_malformed"),
        (TRACE | {"built_image_digest": None}, "no_built_image"),
        (TRACE | {"last_traced_image_digest": None}, "no_trace_recorded"),
        (TRACE | {"built_image_digest": "j"}, "digest_mismatch"),
        (TRACE, WHEN),
        ({"runtime_trace": TRACE}, WHEN),
    ],
)
def test_runtime_trace_slices_get_their_documented_verdicts(slice_, expected):
    assert outcome("runtime_trace", slice_) == expected


@pytest.mark.parametrize("name", ["semgrep", "gitleaks", "conventions"])
def test_versioned_rules_are_stale_when_the_versions_differ(name):
    key = "catalog_version" if name == "conventions" else "rule_pack_version"
    same = {key: "1", f"expected_{key}": "1", "last_indexed_at": WHEN}
    assert outcome(name, same) == outcome(name, {name: same}) == WHEN
    assert outcome(name, same | {f"expected_{key}": None}) == WHEN
    assert outcome(name, same | {f"expected_{key}": "2"}) == "digest_mismatch"
    assert outcome(name, {f"expected_{key}": "1"}) == f"upstream_{name}_unavailable"
