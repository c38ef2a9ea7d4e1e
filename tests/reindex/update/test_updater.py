"""When `reindex` updates, when it runs in full, and what it then says. The indexer is real."""

import json
import os
import random
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from scip_fresh.scip.reader import IndexFile
from tests.support.drawn_edits import TYPESCRIPT
from tests.support.navigation import navigation_differences, unequal_pieces
from tests.support.repos import outcome_of

KILLS = int(os.environ.get("KILLS", "4"))


def edit(repo, name="src/make.ts", version=1):
    repo.write(name, TYPESCRIPT[name][version])


def assert_same_as_forced(repo, tmp_path):
    updated = shutil.copy(repo / "index.scip", tmp_path / "updated.scip")
    repo.reindex("--force")
    assert repo.expect("fresh")["built"] == "full"
    assert navigation_differences(updated, repo / "index.scip") == []
    assert unequal_pieces(updated, repo / "index.scip") == []


def test_an_edit_is_an_update_that_reaches_other_files(project, tmp_path):
    edit(project)
    project.write("src/new/deep/added.ts", "import { make } from '../../make'\nmake().size")
    (project / "src/globals.d.ts").unlink()
    assert "Updated" in project.reindex().stderr
    assert project.expect("fresh")["built"] == "updated"
    assert_same_as_forced(project, tmp_path)


def test_a_comment_costs_one_document(project, session):
    project.prepend("src/shapes.ts", "// A remark.\n")
    session.reindex(project)
    assert session.said == ["Updated 1 of 8 documents in scip."]


def test_a_change_of_configuration_is_a_full_run(project, session):
    edit(project)
    project.write("tsconfig.json", '{"compilerOptions": {"lib": ["es5"], "types": []}}')
    assert session.reindex(project).built == "full"


def test_what_an_update_first_read_is_an_input(project, session):
    project.write(".git/info/exclude", "node_modules/\nindex.scip\n")
    project.write("node_modules/dep/index.d.ts", "export const a: 1")
    session.reindex(project)
    project.write("src/relay.ts", "export { a as made } from 'dep'")
    assert session.reindex(project).built == "updated"
    project.write("node_modules/dep/index.d.ts", "export const b: 1")
    project.expect("digest_mismatch")


def test_a_file_saved_during_an_update_is_taken_in(project, session, tmp_path):
    def save_once(*_):
        if (project / "src/relay.ts").read_text() == TYPESCRIPT["src/relay.ts"][0]:
            edit(project, "src/relay.ts", 2)

    project.prepend("src/main.ts", "\n")
    session.progress = save_once
    assert session.reindex(project).state == "fresh"
    assert_same_as_forced(project, tmp_path)


def test_a_full_run_that_a_save_overtakes_is_followed_by_an_update_in_the_same_indexer(
    project, session, tmp_path
):
    indexers = set()

    def save_once_it_is_loaded(name, elapsed, line):
        indexers.update(psutil.Process().children())
        if "/8 " in line and not (project / "src/extra.ts").exists():
            edit(project, "src/extra.ts")

    project.write("tsconfig.json", '{"compilerOptions": {"types": []}}')
    session.progress = save_once_it_is_loaded
    details = session.reindex(project)
    assert (details.state, details.built, len(indexers)) == ("fresh", "updated", 1)
    assert_same_as_forced(project, tmp_path)


def test_a_failed_update_gives_a_full_run_and_says_why(project, tmp_path):
    fault = tmp_path / "fault.js"
    fault.write_text("if (/harness.js$/.test(process.argv.at(-1))) throw new Error('No warmth.')")
    project.env = {"NODE_OPTIONS": f"--require {fault}"}
    edit(project)
    project.reindex()
    details = project.expect("fresh")
    assert details["built"] == "full"
    assert "an update failed: the adapter stopped with Error: No warmth." in details["summary"]
    project.env = {}
    edit(project, version=2)
    project.reindex()
    assert "failed" not in project.expect("fresh")["summary"]


def test_an_untested_version_runs_in_full_and_says_so(project, tmp_path):
    real = Path(shutil.which("scip-typescript")).resolve()
    package = tmp_path / "node_modules/@sourcegraph/scip-typescript"
    package.mkdir(parents=True)
    manifest = {"name": "@sourcegraph/scip-typescript", "version": "0.9.9"}
    (package / "package.json").write_text(json.dumps(manifest))
    program = tmp_path / "node_modules/.bin/scip-typescript"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec node {real} "$@"\n')
    program.chmod(0o755)
    project.env = {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    edit(project)
    project.reindex()
    details = project.expect("fresh")
    assert details["built"] == "full"
    assert "0.9.9" in details["summary"] and "0.4.0" in details["summary"]


@pytest.mark.timeout(30 * KILLS)
def test_a_kill_at_any_moment_leaves_a_whole_index_and_a_true_verdict(project):
    draw = random.Random(0)
    for number in range(KILLS):
        name = f"added{number}"
        project.write("src/extra.ts", f"export const {name} = 1")
        with project.start("reindex") as process:
            # Half of the kills fall in the short time between the indexer's end and the swap.
            if number % 2:
                process.stderr.readline()
            with suppress(subprocess.TimeoutExpired):
                process.wait(draw.uniform(0, 0.03 if number % 2 else 1.5))
            process.send_signal(signal.SIGKILL)
        IndexFile(str(project / "index.scip")).validate()
        is_indexed = f"{name}.".encode() in (project / "index.scip").read_bytes()
        assert outcome_of(project.report()) in (
            ["fresh"] if is_indexed else ["coverage_gap", "digest_mismatch"]
        )
    project.reindex()
    project.expect("fresh")


def test_a_statement_that_was_given_up_stays_a_gap_until_its_file_is_mended(project, session):
    project.write("deep.ts", "export const deep = " + "1 + " * 20_000 + "1\n")
    assert session.reindex(project).incomplete
    session.warm.close()
    project.write("later.ts", "export const later = 1\n")
    details = session.reindex(project)
    assert (details.built, details.incomplete) == ("updated", True)
    project.write("deep.ts", "export const deep = 1\n")
    assert session.reindex(project).state == "fresh"
