"""A re-index replaces only what scip-fresh made or was told to by name, and loses nothing."""

import signal
import subprocess

import psutil
import pytest
from watchfiles import watch

from scip_fresh.inputs.stamps import stamp_key
from scip_fresh.reindex import kept
from tests.support.indexes import encode_document, encode_metadata
from tests.support.repos import SCIP_FRESH, STAND_IN, Repo

BY_HAND = encode_metadata("by-hand", "1") + encode_document("a.py", text="a=1\n")
IN_PLACE = {"command": [*STAND_IN, "index.scip"]}


def copies(repo):
    return sorted(path.read_bytes() for path in (repo / ".scip-fresh/replaced").glob("*"))


def test_other_scip_files_are_listed_and_left_alone(rig):
    rig.write("v1-baseline.scip", BY_HAND.replace(b"a=1", b"a=0"))
    rig.write("notes.scip", "Remember the milk.\n")
    before = {name: (rig / name).read_bytes() for name in ("v1-baseline.scip", "notes.scip")}
    rig.reindex("--force")
    report = rig.report(code=0)
    counts = {name: details["counts"] for name, details in report["details"].items()}
    assert (counts, report["confidence"]) == ({"scip": True, "v1-baseline.scip": False}, "high")
    assert "Next:" not in rig.run("check").stdout
    assert {name: (rig / name).read_bytes() for name in before} == before


def test_a_lone_index_by_another_name_is_judged_and_replaced_only_by_name(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "typescript", index=True)
    theirs = (repo / "index.scip").rename(repo / "ci.scip").read_bytes()
    repo.expect("provenance_unknown", name="ci.scip")
    repo.reindex()
    repo.report(code=0)
    assert ((repo / "ci.scip").read_bytes(), copies(repo)) == (theirs, [])
    repo.reindex("ci.scip")
    assert repo.expect("fresh", name="ci.scip")["counts"]
    assert copies(repo) == [theirs]


def test_each_replaced_file_outlasts_pruning_and_forgetting(rig):
    older = f".scip-fresh/cache/{stamp_key('index.scip')}.replaced.index"
    rig.write(older, "from format 1")
    for content in (BY_HAND, b"not even SCIP"):
        rig.write("index.scip", content)
        assert "is now .scip-fresh/replaced/" in rig.reindex().stderr
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kept, "KEPT_FOR_EACH_INDEX", 0)
        kept._prune(str(rig.path))
    assert list((rig / ".scip-fresh/cache").iterdir()) == [rig / older]
    rig.run("forget", code=0)
    assert copies(rig) == [BY_HAND, b"not even SCIP"]
    assert (rig / older).read_text() == "from format 1"


def test_an_adopted_index_is_someone_elses_and_is_kept_without_a_copy(rig):
    rig.write("index.scip", BY_HAND)
    rig.run("stamp", code=0)
    inode = (rig / "index.scip").stat().st_ino
    rig.reindex("--force")
    [copy] = (rig / ".scip-fresh/replaced").iterdir()
    assert (copy.read_bytes(), copy.stat().st_ino) == (BY_HAND, inode)


def test_a_file_that_arrives_during_the_run_is_kept(rig, stand_in):
    stand_in.after(f"Path('index.scip').write_bytes({BY_HAND!r})")
    rig.reindex("--force")
    assert copies(rig) == [BY_HAND]


def test_a_file_that_an_in_place_command_writes_over_is_kept(rig, stand_in):
    rig.configure(stand_in.index | IN_PLACE)
    rig.write("index.scip", BY_HAND)
    rig.reindex()
    assert copies(rig) == [BY_HAND]


def test_a_file_that_arrives_before_an_in_place_command_writes_is_kept(rig, stand_in):
    rig.configure(stand_in.index | IN_PLACE)
    gate = stand_in.pause()
    with rig.start("reindex") as process:
        gate.await_arrival()
        rig.write("index.scip", BY_HAND)
        for _ in watch(rig / ".scip-fresh/replaced", rust_timeout=200, yield_on_timeout=True):
            if copies(rig) == [BY_HAND]:
                break
        gate.release()
        assert "is now .scip-fresh/replaced/" in process.communicate()[1]
    assert copies(rig) == [BY_HAND]
    assert rig.expect("fresh")["indexer"] == "stand-in 1.0"


@pytest.mark.parametrize(
    ("content", "ending"),
    [(BY_HAND, "sys.exit(1)"), (b"notes", ""), (b"notes", "os.kill(os.getppid(), 9)")],
    ids=["failure", "no index", "supervisor killed"],
)
def test_a_file_that_an_in_place_run_ends_badly_with_is_kept(rig, stand_in, content, ending):
    old = (rig / "index.scip").read_bytes()
    rig.configure(stand_in.index | IN_PLACE)
    stand_in.after(f"Path('index.scip').write_bytes({content!r})\n{ending}")
    rig.run("reindex", code=3)
    assert ((rig / "index.scip").read_bytes(), copies(rig)) == (old, [content])


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_a_file_that_arrives_outlasts_the_end_of_scip_fresh(rig, stand_in, blow):
    rig.configure(stand_in.index | IN_PLACE)
    gate = stand_in.pause()
    with rig.start("reindex") as process:
        gate.await_arrival()
        [supervisor] = psutil.Process(process.pid).children()
        rig.write("index.scip", BY_HAND)
        process.send_signal(blow)
    psutil.wait_procs([supervisor], timeout=5)
    assert set(copies(rig)) == {BY_HAND}


def test_what_an_in_place_command_writes_bit_by_bit_is_not_kept(rig, stand_in):
    rig.configure(stand_in.index | IN_PLACE)
    gate = stand_in.pause("Path(output).write_bytes(encode_metadata(tool, version)[:5])")
    with rig.start("reindex") as process:
        gate.await_arrival()
        for _ in watch(rig / ".scip-fresh/replaced", rust_timeout=200, yield_on_timeout=True):
            if copies(rig):
                break
        gate.release()
        assert process.wait() == 0
    assert copies(rig) == []


@pytest.fixture
def kill_in_place(rig, stand_in):
    """Kills scip-fresh and its supervisor while the command has the index cut short."""

    def kill():
        rig.configure(stand_in.index | IN_PLACE)
        gate = stand_in.pause("Path(output).write_bytes(b'')")
        with rig.start("reindex", "--force") as process:
            gate.await_arrival()
            tree = [psutil.Process(process.pid), *psutil.Process(process.pid).children(True)]
            for blow in (signal.SIGSTOP, signal.SIGKILL):
                for each in reversed(tree):
                    each.send_signal(blow)
        stand_in.before("")

    return kill


@pytest.mark.parametrize("command", ["stamp", "forget"])
def test_an_index_built_by_hand_after_a_kill_stays(rig, kill_in_place, command):
    kill_in_place()
    rig.write("index.scip", BY_HAND)
    rig.run(command, code=0)
    assert (rig / "index.scip").read_bytes() == BY_HAND
    rig.expect("fresh" if command == "stamp" else "provenance_unknown")
    assert not list((rig / ".scip-fresh/work").iterdir())


def test_someone_elses_index_that_a_kill_left_aside_is_kept(rig, kill_in_place):
    rig.write("index.scip", BY_HAND)
    kill_in_place()
    subprocess.run(IN_PLACE["command"], cwd=rig.path, check=True)
    subprocess.run([*SCIP_FRESH, "stamp"], cwd=rig.path, check=True)
    assert copies(rig) == [BY_HAND]


def test_the_old_index_returns_if_a_kill_left_a_broken_one(rig, stand_in, kill_in_place):
    old = (rig / "index.scip").read_bytes()
    kill_in_place()
    stand_in.before("sys.exit(1)")
    rig.run("reindex", code=3)
    assert (rig / "index.scip").read_bytes() == old
