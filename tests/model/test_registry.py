"""The registry dispatches any check, and survives a broken one."""

from datetime import UTC, datetime

import pytest

from scip_fresh import (
    Fresh,
    FreshnessRegistry,
    FreshnessRegistryError,
    check_workspace,
    default_freshness_registry,
)
from tests.support.repos import Repo

FRESH = Fresh(indexed_at=datetime(2026, 1, 31, tzinfo=UTC))


def test_the_built_in_checks_are_registered():
    names = {"scip", "runtime_trace", "semgrep", "gitleaks", "conventions"}
    assert default_freshness_registry.registered_names() == names


def test_a_broken_check_leaves_the_others_in_order():
    registry, seen = FreshnessRegistry(), []
    registry.register("z")(lambda slice_, head: seen.append((slice_, head)) or FRESH)
    registry.register("raises")(lambda slice_, head: slice_["absent"])
    registry.register("lies")(lambda slice_, head: "fresh")
    registry.register("a")(lambda slice_, head: FRESH)
    verdicts = registry.dispatch_all({}, "9f")
    assert list(verdicts) == ["z", "raises", "lies", "a"]
    assert (verdicts["z"], verdicts["a"], seen) == (FRESH, FRESH, [({}, "9f")])
    assert verdicts["raises"].reason.message == "freshness_construction_failed_raises_KeyError"
    assert verdicts["lies"].reason.message == "freshness_construction_failed_lies_TypeError"


def test_a_name_registered_twice_names_both_functions():
    def first(slice_, head): ...
    def second(slice_, head): ...

    registry = FreshnessRegistry()
    assert registry.register("same")(first) is first
    with pytest.raises(FreshnessRegistryError, match=r"first.*second"):
        registry.register("same")(second)


def test_an_empty_registry_gives_an_empty_report(tmp_path):
    Repo.create(tmp_path, {"index.scip": ""})
    assert check_workspace(tmp_path, FreshnessRegistry()).model_dump(mode="json") == {
        "index_health": {},
        "details": {},
        "confidence": "high",
        "warnings": ["index_health.no_sources_registered"],
    }
