"""Only the intended program runs, and it gets the arguments that were meant."""

import json
import shutil
import subprocess

import psutil
import pytest

from tests.support.repos import SAMPLES
from tests.windows.wine import DRIVE, PYTHON, WindowsRepo, sample_files, start_windows, windows_path

LEAVES_A_MARK = """
#include <stdio.h>
int main(int count, char **words) { fputs(words[0], fopen(MARK, "a")); }
"""
ARTIFACT = {"kind": "artifact", "name": "made", "path": "made.txt", "inputs": ["*.py"]}


@pytest.mark.parametrize(
    ("language", "source"), [("typescript", "src/cart.ts"), ("python", "shop/cart.py")]
)
def test_a_real_indexer_is_safe_from_the_folders_name_and_programs(folder, language, source):
    (folder / "R").write_text("mine")
    repo = WindowsRepo.create(folder / "R&D 100%/app", sample_files(language))
    mark = f"-DMARK={json.dumps(windows_path(folder / 'ran'))}"
    compiler = ["x86_64-w64-mingw32-gcc", mark, "-x", "c", "-", "-o", repo / "git.exe"]
    subprocess.run(compiler, input=LEAVES_A_MARK, text=True, check=True)
    for name in ("node", "npx", "python", "python3", "pip", "pip3", f"scip-{language}"):
        shutil.copy(repo / "git.exe", repo / f"{name}.exe")
    repo.commit()

    repo.reindex()
    repo.prepend(source, "\r\n")
    repo.expect("digest_mismatch", {source: "modified"})
    details = json.loads(repo.reindex("--json").stdout)["details"]["scip"]
    assert (details["state"], details["built"]) == ("fresh", "updated")
    assert not (folder / "ran").exists(), (folder / "ran").read_text()
    assert (folder / "R").read_text() == "mine"
    assert details["indexed_commit"] == repo.git("rev-parse", "HEAD")
    assert details["coverage"]["indexed"] == details["coverage"]["sources"] > 0


def test_a_node_tool_gets_its_arguments_exactly(folder):
    arguments = ["a&b", "%PATH%", 'say "hi"', "^", "", "back\\", "é 日本"]
    record = "fs.writeFileSync(process.argv[2], JSON.stringify(process.argv.slice(3)))"
    tools = WindowsRepo(folder / "tools")
    tools.write("node_modules/@sourcegraph/scip-python/index.js", f"fs = require('fs'); {record}")
    shutil.copy(DRIVE / "npm/scip-python.cmd", tools / "tool.cmd")
    repo = WindowsRepo.create(folder / "R&D", {"a.py": ""})
    repo.configure(ARTIFACT | {"command": [windows_path(tools / "tool"), "{output}", *arguments]})
    repo.reindex("made")
    assert json.loads((repo / "made.txt").read_text()) == arguments


def test_npx_starts_through_node():
    code = "from scip_fresh.host.programs import *; print(*runnable([which('npx')]), sep='|')"
    output, _ = start_windows("python", "-c", code).communicate()
    home = "C:\\Program Files\\nodejs"
    assert output.strip().split("|") == [
        rf"{home}\node.exe",
        rf"{home}\node_modules\npm\bin\npx-cli.js",
    ]


def with_batch_file(path):
    index = windows_path(SAMPLES / "typescript/index.scip")
    repo = WindowsRepo.create(path, {"a.py": "", "build.bat": f'@copy /b "{index}" %1\r\n'})
    repo.configure(ARTIFACT | {"command": ["./build", "{output}"]})
    return repo


@pytest.mark.parametrize("name", ["R,D=1", "R D (x86)"])
def test_a_batch_file_gets_a_path_whole(folder, name):
    repo = with_batch_file(folder / name)
    repo.reindex("made")
    assert (repo / "made.txt").read_bytes() == (SAMPLES / "typescript/index.scip").read_bytes()
    assert [path.name for path in folder.iterdir()] == [name]


@pytest.mark.parametrize("name", ["R&D", "R%OS%D"])
def test_a_batch_file_that_could_misread_a_path_is_not_started(folder, name):
    (folder / "R").write_text("mine")
    refusal = with_batch_file(folder / name).run("reindex", "made")
    assert refusal.returncode != 0
    assert f"It is a batch file, and Windows would misread the '{name[1]}'" in refusal.stderr
    assert (folder / "R").read_text() == "mine"


def test_a_process_that_has_lost_its_parent_ends_with_the_run(project, stand_in):
    token = project.path.parent.name
    outlives = "import threading; threading.Event().wait(60); open('outlived', 'w')"
    orphan = [PYTHON, "-c", outlives, token]
    parent = [PYTHON, "-c", f"import subprocess; subprocess.Popen({orphan!r})"]
    stand_in.before(f"import subprocess; subprocess.run({parent!r}, check=True)")
    project.reindex()
    orphans = [p for p in psutil.process_iter(["cmdline"]) if token in (p.info["cmdline"] or ())]
    psutil.wait_procs(orphans, timeout=90)
    assert not (project / "outlived").exists()


def test_a_shim_that_the_repository_supplies_needs_approval(folder):
    shim = {"node_modules/.bin/scip-typescript.CMD": "@echo ran > ran\r\n"}
    repo = WindowsRepo.create(folder / "app", sample_files("typescript") | shim)
    assert "not approved" in repo.run("reindex", "--if-approved").stderr.lower()
    assert not (repo / "ran").exists()
