"""`clean` removes what scip-fresh stored, and nothing of anyone else's unless it is told to."""

import shutil

import pytest


@pytest.fixture
def user(rig, tmp_path):
    user = tmp_path / "user"
    rig.env = {"XDG_CACHE_HOME": str(user / "cache"), "XDG_DATA_HOME": str(user / "data")}
    (user / "cache/scip-fresh/digests").mkdir(parents=True)
    rig.run("trust")
    return user


def test_it_lists_and_then_removes_all_but_the_index(rig, user):
    rig.write("scip-fresh.toml", "not even valid")
    before = rig.contents()
    listed = rig.run("clean", "--dry-run", code=0).stdout
    assert all(word in listed for word in (".scip-fresh/stamps", "approvals", str(user / "cache")))
    assert rig.contents() == before
    assert ".scip-fresh/cache (kept builds" in rig.run("clean", code=0).stdout
    assert rig.contents() == {p: was for p, was in before.items() if ".scip-fresh" not in p.parts}
    assert not (rig / ".scip-fresh").exists()
    assert sorted(path.name for path in user.rglob("*")) == ["cache", "data"]
    assert "nothing to remove" in rig.run("clean", code=0).stdout


def test_a_replaced_file_goes_only_when_it_is_asked_for(rig, user):
    rig.write("index.scip", "mine")
    rig.reindex()
    rig.write(".scip-fresh/cache/0123.replaced.index", "mine too")
    assert "0123.replaced.index" in rig.run("clean", code=0).stdout.partition("--replaced")[2]
    left = sorted(path.read_text() for path in (rig / ".scip-fresh").rglob("*") if path.is_file())
    assert left == ["*\n", "mine", "mine too"]
    assert ".scip-fresh/replaced/" in rig.run("clean", "--replaced", code=0).stdout
    assert not (rig / ".scip-fresh").exists()


@pytest.mark.parametrize("link", [".scip-fresh", ".scip-fresh/replaced"])
def test_it_follows_no_link(rig, user, tmp_path, link):
    precious = tmp_path / "elsewhere/replaced/precious"
    precious.parent.mkdir(parents=True)
    precious.write_text("mine")
    shutil.rmtree(rig / link, ignore_errors=True)
    (rig / link).symlink_to(precious.parent if "/" in link else precious.parents[1])
    rig.run("clean", "--replaced", code=0)
    assert (precious.exists(), (rig / ".scip-fresh").exists()) == (True, False)


def test_it_refuses_during_a_reindex(rig, user, stand_in):
    gate = stand_in.pause()
    with rig.start("reindex", "--force") as process:
        gate.await_arrival()
        refusal = rig.run("clean")
        gate.release()
        process.wait()
    assert (refusal.returncode, process.returncode) == (3, 0)
