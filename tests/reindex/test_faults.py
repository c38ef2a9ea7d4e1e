"""A re-index can fail in many ways, and none may hurt."""

import os
import random
import resource
import signal
import subprocess
import time

import psutil
import pytest

from scip_fresh import check_workspace
from tests.support.indexes import encode_document, encode_metadata
from tests.support.repos import STAND_IN

HANG = "import signal; signal.pause()"
DETACH = (
    "import subprocess\n"
    "child = subprocess.Popen(['sleep', '600'], start_new_session=True)\n"
    "(home / 'child').write_text(str(child.pid))"
)
IN_PLACE = {"command": [*STAND_IN, "index.scip"]}


def kept(rig):
    files = [rig / "index.scip", *(rig / ".scip-fresh/stamps").iterdir()]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def assert_ended(*pids):
    processes = []
    for pid in pids:
        try:
            processes.append(psutil.Process(pid))
        except psutil.NoSuchProcess:
            continue
    _, alive = psutil.wait_procs(processes, timeout=20)
    assert [process for process in alive if process.status() != "zombie"] == []


@pytest.mark.parametrize("in_place", [False, True], ids=["output", "in place"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("sys.exit(9)", "exited with 9"),
        ("os.kill(os.getpid(), 9)", "killed by signal 9"),
        (HANG, "stopped after 2 seconds"),
        ("os.unlink(output)", "wrote no file"),
        ("open(output, 'w').close()", "it is empty"),
        ("os.truncate(output, os.path.getsize(output) - 2)", "cut off"),
        ("Path(output).write_bytes(encode_metadata())", "no documents"),
    ],
)
def test_a_failed_run_leaves_everything(rig, stand_in, fault, message, in_place):
    rig.configure(
        stand_in.index | (IN_PLACE if in_place else {}) | {"timeout": 2 if fault == HANG else 99}
    )
    stand_in.after(f"print('the last words', flush=True)\n{fault}")
    before = kept(rig)
    error = rig.run("reindex", "--force", code=3).stderr
    assert message in error and "the last words" in error
    assert "the last words" in (rig / error.split("The full log is ")[1].strip()).read_text()
    assert kept(rig) == before
    assert not list((rig / ".scip-fresh/work").iterdir())
    assert_ended(*stand_in.pids)


def test_an_in_place_command_that_writes_nothing_has_not_succeeded(rig, stand_in):
    rig.configure(stand_in.index | {"command": ["true"]})
    before = kept(rig)
    assert "wrote no file" in rig.run("reindex", code=3).stderr
    assert kept(rig) == before


def test_an_in_place_command_that_succeeds_gives_a_fresh_index(rig, stand_in):
    rig.configure(stand_in.index | IN_PLACE)
    rig.write("a.py", "a=2\n")
    rig.reindex()
    assert b"a=2" in (rig / "index.scip").read_bytes()


def test_no_room_for_the_stamp_leaves_the_old_index(rig):
    rig.write("a.py", "a=2\n")
    before = kept(rig)
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))  # noqa: E731
    assert "Could not write" in rig.run("reindex", code=3, preexec_fn=limit).stderr
    assert kept(rig) == before


def test_a_command_that_is_not_there_is_named_in_the_error(rig, stand_in):
    rig.configure(stand_in.index | {"command": ["no-such-indexer", "{output}"]})
    assert "no-such-indexer" in rig.run("reindex", code=3).stderr


@pytest.mark.parametrize("in_place", [False, True], ids=["output", "in place"])
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_whole_process_tree_ends_with_scip_fresh(rig, stand_in, blow, in_place):
    rig.configure(stand_in.index | (IN_PLACE if in_place else {}))
    gate = stand_in.pause(f"{DETACH}\nopen(output, 'w').close()")
    before = kept(rig)
    with rig.start("reindex", "--force", start_new_session=True) as process:
        gate.await_arrival()
        tree = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
        os.killpg(process.pid, blow)
    assert int((stand_in.home / "child").read_text()) in tree
    assert_ended(*tree)
    assert kept(rig) == before
    assert not list((rig / ".scip-fresh/work").iterdir())


def test_two_at_once_run_the_indexer_once(rig, stand_in):
    rig.write("a.py", "a=2\n")
    gate = stand_in.pause()
    with rig.start("reindex") as first:
        gate.await_arrival()
        with rig.start("reindex") as second:
            assert "Waiting" in second.stderr.readline()
            gate.release()
            assert (first.wait(), second.wait(), stand_in.runs) == (0, 0, 1)


@pytest.mark.timeout(1200)
def test_killed_at_random_moments_it_leaves_a_whole_index_and_a_true_verdict(rig, stand_in):
    def index_of(text):
        return encode_metadata() + encode_document("a.py", text=text)

    moments = random.Random(7)
    started = time.monotonic()
    rig.reindex("--force")
    span = time.monotonic() - started
    for number in range(int(os.environ.get("KILLS", "25"))):
        old, text = (rig / "index.scip").read_bytes(), f"a={number}0\n"
        rig.write("a.py", text)
        with rig.start("reindex") as process:
            try:
                process.wait(span * moments.uniform(0.3, 1.1))
            except subprocess.TimeoutExpired:
                process.kill()
        assert_ended(*stand_in.pids[-1:])
        index = (rig / "index.scip").read_bytes()
        assert index in (old, index_of(text))
        details = check_workspace(rig.path).details["scip"]
        assert details.state == ("fresh" if index == index_of(text) else "stale")
        assert details.indexed_at
    rig.reindex()
    assert not list((rig / ".scip-fresh/work").iterdir())
    assert len(list((rig / ".scip-fresh/stamps").iterdir())) == 1


def test_a_reindex_that_changes_nothing_rewrites_nothing(rig, stand_in):
    everything, before = rig.contents(), kept(rig)
    rig.reindex()
    assert (rig.contents(), stand_in.runs) == (everything, 0)
    rig.reindex("--force")
    assert (kept(rig), stand_in.runs) == (before, 1)


def test_a_new_index_is_kept_out_of_git_status_unless_it_is_tracked(tmp_path, rig):
    assert rig.git("status", "--porcelain") == ""
    rig.git("add", "--force", "index.scip")
    rig.write(".git/info/exclude", "")
    rig.write("a.py", "a=2\n")
    assert "exclude" not in rig.reindex().stderr
    assert (rig / ".git/info/exclude").read_text() == ""
