"""What the text and the Markdown say beside a verdict."""

import pytest

from scip_fresh.cli.render import render
from scip_fresh.model.coverage import Coverage, Gap
from scip_fresh.model.report import Change, IndexDetails, Report

CAUSE = "packages/app was skipped: its tsconfig is missing"
PATHS = tuple(f"packages/app/{name}.ts" for name in "abcd")
COVERAGE = Coverage(
    sources=53,
    indexed=30,
    gaps=(Gap(cause="project_failed", count=23, paths=PATHS, summary=CAUSE),),
)

pytestmark = pytest.mark.parametrize("as_markdown", [False, True])


def shown(as_markdown, **fields):
    details = IndexDetails(state="stale", path="index.scip", kind="scip", **fields)
    report = Report(index_health={}, details={"scip": details}, confidence="low", warnings=())
    return render(report, as_markdown=as_markdown).replace("\\", "")


def test_a_failed_part_is_incomplete_with_its_cause_and_its_files(as_markdown):
    summary = f"incomplete: 30 of 53 files indexed; {CAUSE}"
    text = shown(as_markdown, summary=summary, coverage=COVERAGE, incomplete=True)
    assert [text.count(word) for word in ("incomplete", CAUSE, "stale")] == [1, 1, 0]
    assert "packages/app/c.ts and 20 more" in text and "exclude" in text


def test_a_gap_is_still_said_while_the_index_is_stale(as_markdown):
    assert CAUSE in shown(as_markdown, summary="1 file changed", coverage=COVERAGE)


def test_a_changed_dependency_is_one_line_that_names_the_package(as_markdown):
    changes = [
        Change(path=path, change=change, role="dependency")
        for path, change in (
            (".venv/lib/site-packages/dep-1.0.dist-info", "deleted"),
            (".venv/lib/site-packages/dep-2.0.dist-info", "added"),
            ("node_modules/@scope/db", "added"),
        )
    ]
    lines = shown(as_markdown, summary="", changes=changes).splitlines()
    assert [line.replace(":", "").split()[-3:] for line in lines if "dependency" in line] == [
        ["modified", "dep", "(dependency)"],
        ["added", "@scope/db", "(dependency)"],
    ]
