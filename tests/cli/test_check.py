"""The main job on the command line, and the report's shape."""

import json
import signal
import subprocess
import sys

import pytest

from scip_fresh import Report, __version__
from tests.support.repos import Repo, outcome_of


@pytest.mark.parametrize(
    ("language", "source"), [("typescript", "src/cart.ts"), ("python", "shop/cart.py")]
)
def test_a_new_user_with_no_configuration_gets_a_fresh_index(tmp_path, language, source):
    repo = Repo.sample(tmp_path / "repo", language)
    assert "run `scip-fresh reindex`" in repo.run("check", code=3).stdout
    assert ".git/info/exclude" in repo.reindex().stderr
    assert "fresh" in repo.run("check", code=0).stdout
    assert repo.git("status", "--porcelain") == ""
    repo.prepend(source, "\n")
    assert f"modified  {source}" in repo.run("check", code=1).stdout
    assert f"- modified: {source}" in repo.run("check", "--markdown", code=1).stdout
    repo.reindex()


def test_the_reports_shape_is_as_documented(repo):
    indexed = repo.git("rev-parse", "HEAD")
    head = repo.commit("a.py", "a=2\n")
    report = repo.report(code=1)
    assert Report.model_validate(report).model_dump(mode="json") == report
    assert (
        report.pop("details")["scip"].items()
        >= {
            "state": "stale",
            "path": "index.scip",
            "summary": "1 commit behind HEAD; 1 file changed",
            "changed": 1,
            "changes": [{"path": "a.py", "change": "modified", "role": "source"}],
        }.items()
    )
    reason = {"kind": "commits_behind", "n": 1, "last_indexed": indexed}
    entry = {
        "freshness": {"kind": "stale", "reason": reason},
        "confidence": "medium",
        "current_commit": head,
        "last_indexed_at": None,
    }
    assert report == {"index_health": {"scip": entry}, "confidence": "medium", "warnings": []}


def test_any_folder_of_the_workspace_will_do(repo, tmp_path):
    (repo / "deep/down").mkdir(parents=True)
    repo.run("check", cwd="deep/down", code=0)
    repo.run("-C", "repo", "-C", "deep", "check", cwd=tmp_path, code=0)
    repo.run("check", "-C", "repo", cwd=tmp_path, code=0)
    assert "not a folder" in repo.run("check", "-C", "nowhere", code=2).stderr


@pytest.mark.parametrize(
    "arguments",
    [("--nonsense",), ("chek",), ("check", "--json", "--markdown"), ("reindex", "nothing")],
)
def test_bad_usage_exits_with_2(repo, arguments):
    assert repo.run(*arguments, code=2).stderr


def test_the_version_is_printed(repo):
    assert repo.run("--version", code=0).stdout == f"scip-fresh {__version__}\n"


def test_check_loads_no_server_watcher_or_decoder(repo):
    command = [sys.executable, "-X", "importtime", "-m", "scip_fresh", "check"]
    imports = subprocess.run(command, cwd=repo.path, capture_output=True, text=True).stderr
    assert "scip_fresh.model.report" in imports
    slow = (
        "pygls",
        "lsprotocol",
        "watchfiles",
        "rich",
        "protobuf",
        "importlib.metadata",
        "pydantic",
    )
    assert not [name for name in slow if name in imports]


def test_watch_prints_a_report_at_each_change(repo):
    with repo.start("watch", "--json") as watch:
        reports = (outcome_of(json.loads(line)) for line in watch.stdout)
        assert next(reports) == "fresh"
        repo.write("b.py", "")
        assert next(reports) == "coverage_gap"
        repo.write("scip-fresh.toml", "oops")
        assert "config_invalid" in reports
        (repo / "scip-fresh.toml").unlink()
        assert "coverage_gap" in reports
        watch.send_signal(signal.SIGINT)
        assert (watch.wait(), watch.stderr.read()) == (0, "")


def test_the_exit_code_stands_with_no_stdout(repo):
    repo.wrapper = ["sh", "-c", 'exec "$@" >&-', "sh"]
    repo.write("a.py", "a=2\n")
    repo.run("check", code=1)


def test_watch_can_reindex_at_each_save(rig, stand_in):
    rig.run("trust")
    with rig.start("watch", "--json", "--reindex", "save", "--delay", "86400") as watch:
        reports = (outcome_of(json.loads(line)) for line in watch.stdout)
        assert next(reports) == "fresh"
        rig.write("a.py", "a=2\n")
        assert "digest_mismatch" in reports and "fresh" in reports
        watch.send_signal(signal.SIGINT)
    assert stand_in.runs == 1
