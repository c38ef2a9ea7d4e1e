"""Which Python and which indexer the environment chooses is an input. The indexers are real."""

import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.wire import Connection
from scip_fresh.inputs.stamps import choice_notes
from scip_fresh.monitor.automatic import _stale
from scip_fresh.workspace.startup import open_sound_workspace
from tests.indexers.python.projects import SITE, distribution, environment, pyproject
from tests.support.client import serving
from tests.support.repos import SCIP_FRESH, Repo

FILES = {
    ".gitignore": ".venv/\nnode_modules/\n",
    "pyproject.toml": pyproject("app"),
    "main.py": "from dep import f\nf()\n",
    "other.py": "from dep import f\n",
}
REAL_PYTHON = Path(sys.executable).resolve()


class Machine(Repo):
    """Two environments with a version of `dep` each, and a plain Python behind them."""

    def __init__(self, path):
        super().__init__(path)
        for name in ("one", "two"):
            modules = {"dep.py": "def f(): ...\n"}
            files = environment(name) | distribution("dep", name, modules, f"{name}/{SITE}")
            for file, text in files.items():
                self.write(file, text)
        for name in ("one", "two", "system"):
            self.link(f"{name}/bin/python3", REAL_PYTHON)
        for tool in ("git", "node", "scip-python"):
            self.link(f"tools/bin/{tool}", shutil.which(tool))

    def link(self, name, target):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).symlink_to(target)

    def script(self, name, line):
        self.write(name, f"#!/bin/sh\n{line}\n")
        (self / name).chmod(0o755)

    def shell(self, *names, **variables):
        folders = [str(self / name / "bin") if "/" not in name else name for name in names]
        return {"PATH": os.pathsep.join([*folders, str(self / "tools/bin")]), **variables}

    def indexer(self, folder, version):
        """Installs another copy of scip-python, and returns the folder of its program."""
        original = Path(shutil.which("scip-python")).resolve().parent
        package = folder / "node_modules/@sourcegraph/scip-python"
        package.mkdir(parents=True)
        shutil.copy(original / "index.js", package)
        (package / "dist").symlink_to(original / "dist")
        manifest = (original / "package.json").read_text()
        (package / "package.json").write_text(manifest.replace('"0.6.6"', f'"{version}"'))
        self.link(folder / "node_modules/.bin/scip-python", package / "index.js")
        return str(folder / "node_modules/.bin")


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("machine"))


@pytest.fixture(scope="module")
def _built_with_one(tmp_path_factory, machine):
    repo = Repo.create(tmp_path_factory.mktemp("built") / "app", FILES)
    repo.env = machine.shell("one", "extras", "system")
    repo.reindex()
    return repo


@pytest.fixture
def app(tmp_path, _built_with_one):
    repo = Repo(shutil.copytree(_built_with_one.path, tmp_path / "app"))
    repo.env = _built_with_one.env
    return repo


def versions_in(repo):
    index = (repo / "index.scip").read_bytes()
    return {name for name in ("one", "two") if f"python dep {name} ".encode() in index}


@pytest.mark.parametrize(
    "path", [("two", "one", "system"), ("two",), ("system", "one"), ("extras", "system")], ids=str
)
def test_another_python_at_the_front_makes_the_index_stale(app, machine, path):
    app.env = machine.shell(*path)
    summary = app.expect("digest_mismatch", {})["summary"]
    assert summary.startswith(f"the Python on PATH changed (from {machine / 'one'} to ")
    app.run("check", "main.py", code=3)


def test_a_path_that_differs_but_leads_to_the_same_python_is_no_staleness(app, machine, tmp_path):
    machine.link(tmp_path / "alias", machine / "one")
    for path in (("one",), ("empty", "one", "two"), (str(tmp_path / "alias/bin"), "two")):
        app.env = machine.shell(*path)
        app.expect("fresh")


@pytest.mark.parametrize("path", [("system",), ()], ids=str)
def test_a_poorer_path_is_no_staleness_and_builds_with_the_same_python(app, machine, path):
    app.env = machine.shell(*path)
    app.expect("fresh")
    app.reindex("--force")
    assert versions_in(app) == {"one"}
    app.expect("fresh")


def test_an_editor_that_lacks_only_the_activated_environment_says_fresh(app, machine, monkeypatch):
    monkeypatch.setenv("PATH", machine.shell("extras", "system")["PATH"])
    with Connection(app.path, [*SCIP_FRESH, "server"]) as server:
        server.status(lambda details: details["state"] == "fresh")


def test_environments_are_never_mixed_and_going_back_restores(app, machine):
    at_first = app.env
    app.env = machine.shell("two", "one", "system")
    app.prepend("main.py", "# An edit.\n")
    assert "Updated" not in app.reindex().stderr
    assert versions_in(app) == {"two"}
    app.git("checkout", "main.py")
    app.env = at_first
    assert "Restored" in app.reindex().stderr
    assert versions_in(app) == {"one"}


def test_with_its_own_environment_only_what_pythonpath_offers_matters(app, machine):
    shutil.copytree(machine / "two", app / ".venv", symlinks=True)
    app.reindex()
    app.write("../more/unused.py", "")
    app.env = machine.shell("system", PYTHONPATH="/nowhere:../more", PYTHONNOUSERSITE="1")
    app.expect("fresh")
    app.write("../more/dep.py", "")
    assert app.expect("digest_mismatch")["summary"].startswith("PYTHONPATH changed (from none to ")


def test_hiding_the_users_packages_matters_only_if_there_are_any(app, machine, tmp_path):
    app.env = machine.shell("system", "one", HOME=str(tmp_path))
    app.reindex()
    [user_site] = [key for key in stamp_of(app)["indexer"] if "user site" in key]
    app.env["PYTHONNOUSERSITE"] = "1"
    app.expect("fresh")
    (tmp_path / user_site.partition("~/")[2]).mkdir(parents=True)
    app.reindex()
    del app.env["PYTHONNOUSERSITE"]
    assert "the folder of user packages changed" in app.expect("digest_mismatch")["summary"]


def test_a_version_manager_is_followed_to_the_python_that_it_starts(app, machine, tmp_path):
    shim, ran = tmp_path / "manager/shims/python3", tmp_path / "ran"
    machine.script(shim, f': > {ran}; exec {machine.path}/${{PYENV_VERSION:-one}}/bin/python3 "$@"')
    directly, app.env = app.env, machine.shell(str(shim.parent))
    assert "Restored" in app.reindex().stderr
    ran.unlink()
    app.expect("fresh")
    app.env["PYENV_VERSION"] = "two"
    app.expect("digest_mismatch")
    del app.env["PYENV_VERSION"]
    app.write(".python-version", "two\n")
    app.expect("digest_mismatch")
    assert not ran.exists()
    app.env = directly
    app.expect("fresh")


def test_only_another_version_of_the_indexer_makes_the_index_stale(app, machine, tmp_path):
    usual = app.env
    app.env = machine.shell(machine.indexer(tmp_path / "copy", "0.6.6"), "one")
    app.expect("fresh")
    app.env = {"PATH": str(machine / "one/bin")}
    app.expect("fresh")
    app.env = machine.shell(newer := machine.indexer(tmp_path / "newer", "0.7.0"), "one")
    summary = app.expect("digest_mismatch")["summary"]
    assert summary == f"the indexer changed; {newer}/scip-python would run now"
    app.env = usual
    machine.indexer(app.path, "0.7.0")
    app.expect("digest_mismatch", {"node_modules/.bin/scip-python": "modified indexer"})


def test_only_an_edit_starts_an_automatic_run_in_another_environment(app, machine, monkeypatch):
    """Otherwise an editor and a terminal would rebuild the index in turns."""
    monkeypatch.setenv("PATH", machine.shell("two", "one", "system")["PATH"])

    def due():
        snapshot = open_sound_workspace(str(app.path)).settled()
        assert snapshot.report().details["scip"].state == "stale"
        return list(_stale(SimpleNamespace(snapshot=snapshot)))

    assert due() == []
    app.prepend("main.py", "# An edit.\n")
    assert due() == ["index.scip"]


def test_a_command_that_is_the_indexer_depends_on_the_same_choices(app, machine, tmp_path):
    app.write("none.json", "[]")
    options = ["--project-version", "1", "--environment", "none.json", "--output", "{output}"]
    app.configure({"command": ["scip-python", "index", *options]})
    app.env = machine.shell("system", "/usr/bin")
    app.run("forget", code=0)
    app.reindex()
    app.env = machine.shell("two", "system")
    assert "the Python on PATH changed" in app.expect("digest_mismatch")["summary"]
    app.env = machine.shell(machine.indexer(tmp_path / "newer", "0.7.0"), "system")
    assert "the indexer changed" in app.expect("digest_mismatch")["summary"]


async def test_the_server_sees_a_newly_installed_indexer_by_an_event(app, machine, tmp_path):
    machine.indexer(tmp_path / "staged", "0.7.0")
    async with serving(app.path, env=app.env) as client:
        await client.shows("fresh")
        shutil.copytree(tmp_path / "staged/node_modules", app / "node_modules", symlinks=True)
        await client.shows("digest_mismatch", {"node_modules/.bin/scip-python": "modified indexer"})


def test_a_note_cannot_have_a_python_of_the_repository_run(tmp_path, machine):
    repo = Repo.create(tmp_path / "repo", {"app/scip-fresh.toml": "", "app/main.py": "a = 1\n"})
    machine.script(program := repo / "bin/python3", f": > {tmp_path}/ran")
    note = {"program": str(program), "path": [str(program.parent)], "started": {}}
    repo.write(f"app/{choice_notes('index.scip')}", json.dumps(note))
    repo.commit()
    repo.env = machine.shell()
    repo.run("reindex", cwd="app", code=0)
    assert not (tmp_path / "ran").exists()


def stamp_of(repo):
    [file] = (repo / ".scip-fresh/stamps").iterdir()
    return json.loads(file.read_bytes())["stamp"]
