"""What a repository holds can neither run, nor write elsewhere, nor draw on the user's screen."""

import json
import shutil

import pytest

from tests.support.client import serving
from tests.support.repos import changes_of

HOSTILE = "\x1b[31m\x1b]0;title\x07\u202e[click](command:x)"


async def test_looking_changes_nothing_and_runs_nothing(rig, stand_in, tmp_path):
    marker = tmp_path / "marker"
    rig.write(".gitattributes", "*.py filter=f diff=d\n")
    rig.commit("a.py", "a=2\n")
    rig.write("a.py", "a=3\n")
    for key in (
        "core.fsmonitor",
        "filter.f.clean",
        "filter.f.smudge",
        "diff.d.textconv",
        "diff.external",
    ):
        rig.git("config", key, f"touch {marker}")
    rig.configure(stand_in.index | {"command": ["touch", str(marker)]})
    before = rig.contents()
    rig.run("check", code=1)
    rig.run("explain", "a.py")
    async with serving(
        rig.path, settings={"autoReindex": "onIdle", "autoReindexDelay": 0}
    ) as client:
        await client.open(rig / "a.py")
        warning = "index_health.automatic_not_approved"
        await client.until(lambda: warning in client.status()["report"]["warnings"])
    assert rig.contents() == before
    assert not marker.exists()


@pytest.mark.parametrize(
    "index",
    [
        {"path": "../outside.scip"},
        {"path": "/tmp/outside.scip"},
        {"path": "door/outside.scip"},
        {"path": "link.scip"},
        {"root": ".."},
        {"root": "door", "path": "index.scip"},
        {"path": "a.py"},
        {"path": "alias.scip"},
        {"path": "a.py", "kind": "artifact"},
        {"path": "notes.txt"},
        {"path": "notes.txt", "kind": "artifact", "inputs": ["*.txt"]},
        {"path": ".git/config", "kind": "artifact"},
        {"path": "scip-fresh.toml", "kind": "artifact"},
        {"path": ".scip-fresh/x.scip"},
        {"path": "."},
    ],
    ids=str,
)
def test_a_dangerous_path_is_refused(rig, stand_in, tmp_path, index):
    (tmp_path / "outside").mkdir()
    (rig / "door").symlink_to(tmp_path / "outside")
    (rig / "link.scip").symlink_to(tmp_path / "outside/x.scip")
    (rig / "alias.scip").symlink_to("a.py")
    rig.write("notes.txt", "Precious\n")
    rig.configure(stand_in.index | index | {"name": "it"})
    assert next(iter(index)) in rig.run("reindex", "it", code=2).stderr
    assert (stand_in.runs, list((tmp_path / "outside").iterdir())) == (0, [])
    assert (rig / "notes.txt").read_text() + (rig / "a.py").read_text() == "Precious\na=1\n"


def test_no_link_in_the_state_folder_leads_a_write_outside(rig, tmp_path):
    state = rig / ".scip-fresh"
    pristine = shutil.copytree(state, tmp_path / "pristine")
    for number, entry in enumerate([pristine, *pristine.rglob("*")]):
        shutil.copytree(pristine, state, dirs_exist_ok=True)
        link, victim = state / entry.relative_to(pristine), tmp_path / f"victim{number}"
        link.rename(victim)
        link.symlink_to(victim)
        before = {p: p.is_file() and p.read_bytes() for p in (victim, *victim.rglob("*"))}
        rig.write("a.py", f"a={number % 2 + 1}\n")
        assert rig.run("reindex").returncode in (0, 3)
        assert {p: p.is_file() and p.read_bytes() for p in (victim, *victim.rglob("*"))} == before
        state.unlink() if state.is_symlink() else shutil.rmtree(state)


async def test_hostile_text_is_shown_plain(rig, stand_in):
    name = f"{HOSTILE}.py"
    rig.write(name, "")
    stand_in.before(f"print({HOSTILE!r}); sys.exit(1)")
    assert changes_of(rig.report()) == {name: "added"}
    shown = [rig.run("check").stdout, rig.run("reindex").stderr]
    unlinked = [rig.run("check", "--markdown").stdout]
    rig.run("trust")
    async with serving(rig.path) as client:
        await client.execute()
        unlinked += [message.message for message in client.messages]
        shown += [json.dumps(p.value, ensure_ascii=False) for p in client.progress]
    assert all("click" in text for text in (*shown[:2], *unlinked)) and len(unlinked) == 2
    assert not set("\x1b\x07\u202e") & set("".join(shown + unlinked))
    assert not any("](" in text for text in unlinked)
