"""The Windows command line gives the answers that the Linux one gives."""

import json
import shutil
import signal

import pytest

from tests.support.repos import changes_of
from tests.windows.wine import DRIVE, PYTHON, start_windows, windows_path


def test_a_pattern_may_be_written_with_backslashes(project, stand_in):
    project.write("pkg/sub/b.py", "b=1\n")
    project.use_stand_in(stand_in, inputs=[r".\pkg\sub\*.py"])
    project.reindex()
    project.write("pkg/sub/c.py", "c=1\n")
    assert changes_of(project.report(code=1)) == {"pkg/sub/c.py": "added"}


def test_piped_output_is_utf_8(project):
    project.reindex()
    project.write("é日本.py", "")
    assert "é日本.py" in project.run("check", code=1).stdout
    assert "é日本" in project.run("reindex", "é日本", code=2).stderr


def test_ctrl_c_ends_an_idle_watch(project):
    # Wine turns the signal into Ctrl-C for one process, so that must be Python and no launcher.
    project.program = (PYTHON, "-c", r"import site; site.addsitedir(r'C:\venv\Lib\site-packages')"
                       "; from scip_fresh.cli.main import main; main()")  # fmt: skip
    with project.start("watch", "--json") as watch:
        try:
            assert "scip" in json.loads(watch.stdout.readline())["details"]
            watch.send_signal(signal.SIGINT)
            assert watch.wait(60) == 0
        finally:
            watch.kill()


def test_an_index_that_another_program_holds_open_is_named_and_kept(project):
    project.reindex()
    before = (project / "index.scip").read_bytes()
    project.write("a.py", "a=2\n")
    hold = "file = open('index.scip'); print(flush=True); input()"
    with start_windows(PYTHON, "-c", hold, cwd=project.path) as reader:
        reader.stdout.readline()
        refusal = project.run("reindex")
        reader.communicate("\n")
    assert refusal.returncode != 0
    assert "index.scip: another program has it open" in refusal.stderr
    assert "free space" not in refusal.stderr
    assert (project / "index.scip").read_bytes() == before
    project.reindex()


@pytest.mark.parametrize("git_ignores_case", ["true", "false"])
def test_a_file_renamed_only_in_case_is_listed_once(project, git_ignores_case):
    project.commit("pkg/b.py", "b=1\n")
    project.git("config", "core.ignorecase", git_ignores_case)
    project.reindex()
    (project / "a.py").rename(project / "A.py")
    (project / "pkg").rename(project / "Pkg")
    assert changes_of(project.report(code=1)) == {"A.py": "added", "Pkg/b.py": "added"}
    project.reindex()
    project.write("A.py", "a=2\n")
    project.write("Pkg/b.py", "b=2\n")
    assert changes_of(project.report(code=1)) == {"A.py": "modified", "Pkg/b.py": "modified"}


def test_another_process_sees_that_a_run_is_under_way(project, stand_in):
    stand_in.before(
        "import subprocess\n"
        "check = subprocess.run(['scip-fresh', 'check', '--json'], capture_output=True)\n"
        "(home / 'report').write_bytes(check.stdout)"
    )
    project.reindex()
    assert json.loads((stand_in.home / "report").read_bytes())["details"]["scip"]["running"]
    assert not project.expect("fresh")["running"]


def test_what_git_starts_runs_no_unapproved_command(project, stand_in, folder):
    # This git has no shell for a hook, but it gives a subcommand the same environment.
    shutil.copy(DRIVE / "venv/Scripts/scip-fresh.exe", folder / "git-fresh.exe")
    project.env["WINEPATH"] = rf"{windows_path(folder)};C:\Program Files\Git\bin"
    project.program = ("git", "fresh")
    assert "not approved" in project.run("reindex").stderr.lower()
    assert stand_in.runs == 0
