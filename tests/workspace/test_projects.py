"""Monorepos, kept indexes and the hand-off."""

import os
import subprocess
import tomllib

from scip_fresh.reindex.kept import KEPT_FOR_EACH_INDEX
from tests.support.repos import PYPROJECT, Repo


def states(repo):
    return {name: details["state"] for name, details in repo.report()["details"].items()}


def monorepo(path, stand_in, names):
    files = {f"{name}/{file}": PYPROJECT for name in names for file in ("pyproject.toml", "b.py")}
    repo = Repo.create(path / "repo", files | {".gitignore": "*.scip\n"})
    stand_in.install_as("scip-python", path / "bin")
    repo.env = {"PATH": f"{path}/bin:{os.environ['PATH']}"}
    return repo


def test_each_of_fifty_projects_is_indexed_once(tmp_path, stand_in):
    names = ["app", "user", *(f"libs/p{number}" for number in range(48))]
    repo = monorepo(tmp_path, stand_in, [*names, "tests/fixtures/x", "vendor/y", "app/inner"])
    repo.reindex()
    assert states(repo) == {f"{name}/index.scip": "fresh" for name in names}
    assert stand_in.runs == 50


def test_an_edit_makes_stale_only_its_project_and_those_that_import_it(tmp_path):
    files = {
        f"{name}/pyproject.toml": PYPROJECT.replace("demo", name)
        for name in ("lib", "app", "other")
    }
    files["app/pyproject.toml"] += '[tool.uv.sources]\nlib = { path = "../lib" }\n'
    sources = {"lib/lib.py": "x = 1", "app/app.py": "from lib import x", "other/other.py": "y = 1"}
    repo = Repo.create(tmp_path / "repo", files | sources)
    repo.reindex()
    repo.write("lib/lib.py", "\nx = 2")
    stale = {name for name, state in states(repo).items() if state != "fresh"}
    assert stale == {"lib/index.scip", "app/index.scip"}


def test_one_failure_does_not_stop_the_rest_and_a_folder_adds_a_project(tmp_path, stand_in):
    repo = monorepo(tmp_path, stand_in, ["one", "two"])
    stand_in.before("if os.getcwd().endswith('one'): sys.exit(1)")
    repo.run("reindex", code=3)
    assert states(repo) == {"two/index.scip": "fresh"}
    assert "Not indexed: one (python)" in repo.run("check", code=0).stdout
    stand_in.before("")
    repo.run("reindex", ".", cwd="one", code=0)
    assert states(repo) == {"one/index.scip": "fresh", "two/index.scip": "fresh"}
    assert repo.report()["warnings"] == []


def test_two_languages_in_one_folder_and_an_index_in_dot_scip_are_each_judged(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "typescript")
    repo.write("pyproject.toml", PYPROJECT)
    repo.commit("a.py", "a=1\n")
    repo.reindex()
    repo.write("a.py", "a=2\n")
    repo.write(".scip/.gitignore", "*")
    repo.write(".scip/ci.scip", (repo / "index.scip").read_bytes())
    expected = {"scip": "fresh", "index.python.scip": "stale", ".scip/ci.scip": "unverified"}
    assert states(repo) == expected
    repo.reindex()


def test_going_back_restores_without_the_indexer(rig, stand_in):
    first = (rig / "index.scip").read_bytes()
    rig.git("switch", "--create", "other")
    rig.commit("b.py", "b=1\n")
    assert not rig.expect("commits_behind")["restorable"]
    rig.reindex()
    rig.git("switch", "main")
    assert "can be restored" in rig.expect("commits_behind")["summary"]
    rig.reindex()
    assert ((rig / "index.scip").read_bytes(), stand_in.runs) == (first, 1)
    rig.git("switch", "other")
    rig.reindex("--force")
    assert stand_in.runs == 2


def test_a_damaged_copy_is_not_restored(rig, stand_in):
    [kept] = (rig / ".scip-fresh/cache").glob("*.index")
    kept.write_bytes(kept.read_bytes().replace(b"a=1", b"a=7"))
    (rig / "index.scip").unlink()
    rig.reindex()
    assert b"a=1" in (rig / "index.scip").read_bytes()
    assert stand_in.runs == 1


def test_another_indexers_copy_is_not_restored(tmp_path, stand_in):
    repo = monorepo(tmp_path, stand_in, ["app"])
    repo.reindex()
    stand_in.install_as("scip-python", tmp_path / "bin", "2")
    repo.reindex()
    assert stand_in.runs == 2


def test_only_so_many_are_kept(rig):
    for number in range(KEPT_FOR_EACH_INDEX + 1):
        rig.write("a.py", f"b={number}")
        rig.reindex()
    assert len(list((rig / ".scip-fresh/cache").iterdir())) == 2 * KEPT_FOR_EACH_INDEX


def test_a_deleted_marker_makes_no_project(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "typescript")
    for name in ("package.json", "tsconfig.json"):
        (repo / name).unlink()
    repo.run("reindex", code=7)


def test_where_nothing_fits_a_note_is_written(tmp_path):
    repo = Repo.create(tmp_path / "repo", {"main.cob": "", "x.cob": "", "[a](b)\x1b[31m.<i>": ""})
    done = repo.run("reindex", code=7)
    [note] = (repo / ".scip-fresh/handoff").iterdir()
    assert str(note) in done.stdout
    text = note.read_text()
    assert "pyproject.toml" in text and ".cob: 2 files" in text
    assert not [piece for piece in ("\x1b", "](", "<i>") if piece in text]
    assert tomllib.loads(text.split("```")[1][4:])["index"][0]["inputs"] == ["*.cob"]
    assert repo.git("status", "--porcelain") == ""


def test_an_index_whose_project_is_on_another_branch_is_left_alone(tmp_path, stand_in):
    repo = monorepo(tmp_path, stand_in, ["app", "new"])
    repo.reindex()
    (repo / "new/b.py").unlink()
    assert states(repo)["new/index.scip"] == "stale"
    (repo / "new/pyproject.toml").unlink()
    assert list(states(repo)) == ["app/index.scip"]
    repo.git("restore", ".")
    assert states(repo) == {"app/index.scip": "fresh", "new/index.scip": "fresh"}


def test_a_projects_index_that_lies_in_the_top_dot_scip_is_matched_to_its_project(tmp_path):
    files = {
        f"{name}/{file}": "{}" for name in ("api", "web") for file in ("tsconfig.json", "a.ts")
    }
    repo = Repo.create(tmp_path / "repo", files | {".scip/.gitignore": "*"})
    command = ["scip-typescript", "index", "--output", "../.scip/backend.scip"]
    subprocess.run(command, cwd=repo / "api", check=True)
    repo.expect("provenance_unknown", name=".scip/backend.scip")
    repo.reindex(".scip/backend.scip")
    repo.write("web/a.ts", "let a;")
    repo.expect("fresh", name=".scip/backend.scip")
