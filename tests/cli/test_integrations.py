"""Plugins, pre-commit and shell completion, each with the real thing."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.client import serving
from tests.support.repos import SCIP_FRESH, TESTS, Repo


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    source = shutil.copytree(
        TESTS.parent / "docs/example-plugin", tmp_path_factory.mktemp("s") / "p"
    )
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-build-isolation", "--no-deps"]
    subprocess.run([*pip, "--target", site, source], check=True)
    return site


async def test_the_example_plugin_is_loaded_and_judges(repo, plugin):
    repo.env = {"PYTHONPATH": str(plugin)}
    assert list(repo.report()["details"]) == ["scip"]
    repo.write("VERSION", "1.0\n")
    repo.expect("freshness_construction_failed_changelog_FileNotFoundError", name="changelog")
    repo.write("CHANGELOG.md", "## 1.0 (2026-01-31)\n")
    repo.expect("fresh", name="changelog")
    async with serving(repo.path, env=repo.env) as client:
        repo.write("VERSION", "1.1\n")
        await client.shows("digest_mismatch", name="changelog")
        await client.shows("fresh")


async def test_a_plugin_that_fails_to_import_exits_with_4(repo, plugin, tmp_path):
    broken = shutil.copytree(plugin, tmp_path / "site")
    (broken / "changelog_check.py").write_text("print('noise')\nimport not_installed\n")
    repo.env = {"PYTHONPATH": str(broken)}
    for command in ("check", "reindex", "watch"):
        assert '"changelog"' in repo.run(command, code=4).stderr
    async with serving(repo.path, env=repo.env) as client:
        status = await client.shows("plugin_load_failed")
        assert "not_installed" in status["report"]["details"]["scip"]["summary"]


@pytest.mark.timeout(900)
def test_the_pre_commit_hooks_check_and_reindex(repo, tmp_path, monkeypatch):
    """This also installs the package from a git repository, outside the checkout."""
    hooks = Repo(tmp_path / "hooks")
    shutil.copytree(
        TESTS.parent / "server", hooks / "server", ignore=shutil.ignore_patterns("*.pyc")
    )
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(TESTS.parent / name, hooks.path)
    revision = Repo.create(hooks.path, {}).git("rev-parse", "HEAD")
    ids = "[{id: scip-fresh-check}, {id: scip-fresh-reindex, stages: [post-commit]}]"
    repo.commit(
        ".pre-commit-config.yaml",
        f"repos: [{{repo: {hooks.path}, rev: '{revision}', hooks: {ids}}}]",
    )
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))

    def pre_commit(*arguments):
        command = [sys.executable, "-m", "pre_commit", *arguments]
        return subprocess.run(command, cwd=repo.path, capture_output=True, text=True)

    assert pre_commit("run", "--all-files").returncode == 0
    repo.write("a.py", "a=2\n")
    assert "modified  a.py" in pre_commit("run", "--all-files").stdout
    pre_commit("install", "--hook-type", "post-commit")
    repo.commit()
    repo.expect("commits_behind")
    repo.run("trust")
    repo.commit()
    repo.expect("fresh")


def test_bash_completes_commands_and_options(repo):
    script = """
        source <("$@" completion bash)
        completer=$(complete -p scip-fresh | sed 's/.*-F \\([^ ]*\\).*/\\1/')
        COMP_WORDS=(scip-fresh rei); COMP_CWORD=1; $completer; echo "${COMPREPLY[@]}"
        COMP_WORDS=(scip-fresh stamp --co); COMP_CWORD=2; $completer; echo "${COMPREPLY[@]}"
    """
    done = subprocess.run(
        ["bash", "-c", script, "bash", *SCIP_FRESH], capture_output=True, env=os.environ
    )
    assert done.stdout.split() == [b"reindex", b"--commit"]


def test_a_noisy_plugin_with_a_bad_pattern_spoils_only_its_own_entry(repo, plugin, tmp_path):
    noisy = shutil.copytree(plugin, tmp_path / "site")
    (noisy / "changelog_check.py").write_text(
        "from scip_fresh import register_index_freshness_check as register\n"
        "register('bad', watch=['\\\\'])(print)\n"
        "register('noisy', gather=lambda root: print('noise') or {})(print)\n"
    )
    repo.env = {"PYTHONPATH": str(noisy)}
    details = repo.report(code=3)["details"]
    assert [found["state"] for found in details.values()] == ["fresh", "broken", "broken"]
