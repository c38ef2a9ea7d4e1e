"""The `scip` command line accepts our indexes, and the manual's recipe keeps its database fresh."""

import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support.repos import TESTS, Repo


@pytest.fixture(autouse=True, scope="module")
def _scip():
    """It has no package to install, so even CI goes without. A solver shares its name."""
    found = shutil.which("scip")
    if (
        not found
        or b"expt-convert" not in subprocess.run([found, "-h"], capture_output=True).stdout
    ):
        pytest.skip("needs the scip command line, from github.com/scip-code/scip")


@pytest.mark.parametrize(("language", "added"), [("typescript", "src/a.ts"), ("python", "a.py")])
def test_a_full_and_an_updated_index_are_linted_and_converted(tmp_path, language, added):
    def documents():
        lint = subprocess.run(["scip", "lint", repo / "index.scip"], capture_output=True)
        assert (lint.returncode, lint.stderr) == (0, b"")
        with closing(sqlite3.connect(f"file:{repo / 'build/index.db'}?mode=ro", uri=True)) as db:
            return {path for (path,) in db.execute("SELECT relative_path FROM documents")}

    repo = Repo.sample(tmp_path / "repo", language)
    manual = (TESTS.parent / "docs/readers.md").read_text()
    repo.write("scip-fresh.toml", re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    repo.reindex()
    before = documents()
    repo.write(added, "")
    repo.expect("digest_mismatch", name="database")
    repo.reindex("database")
    assert documents() - before == {added}
