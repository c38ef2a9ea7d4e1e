"""A window builds, and reports on, the indexes that cover its folders."""

import os

import pytest

from tests.support.client import PATIENCE, serving
from tests.support.repos import PYPROJECT, Repo


@pytest.fixture
def mono(tmp_path, stand_in, monkeypatch):
    """Two projects with no index, whose built-in indexer is the stand-in."""
    stand_in.install_as("scip-python", tmp_path / "bin")
    stand_in.before("tool = 'scip-python'")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    files = {"pyproject.toml": PYPROJECT, "a.py": "a=1\n"}
    everything = {f"{top}/{name}": text for top in ("api", "web") for name, text in files.items()}
    return Repo.create(tmp_path / "mono", everything)


async def test_a_window_on_one_project_builds_that_one_alone(mono):
    async with serving(mono / "web") as client:
        assert [each["title"] for each in client.status()["unbuilt"]] == ["web (Python)"]
        await client.execute()
        assert [path.parent.name for path in mono.path.glob("*/index.scip")] == ["web"]


async def test_a_window_on_one_project_ignores_edits_in_another(mono, stand_in):
    mono.configure(*(stand_in.index | {"root": top} for top in ("api", "web")))
    mono.reindex()
    async with serving(mono / "web") as client:
        before = await client.check()
        mono.write("api/a.py", "a=2\n")
        assert await client.check() == before
        assert before["titles"] == {"web/index.scip": "web"}
        await client.execute()
        assert client.messages[0].message == "Nothing to re-index: web is up to date."
        mono.expect("digest_mismatch", name="api/index.scip")
        client.change_folders(added=[mono / "api"])
        await client.shows("digest_mismatch", name="api/index.scip", folder=mono / "api")


async def test_a_project_with_no_index_is_listed_marked_and_built(mono, stand_in):
    stand_in.after("if os.getcwd().endswith('api'): sys.exit('out of cheese')")
    async with serving(mono.path, buttons=True) as client:
        await client.execute()
        [notice] = client.notices
        assert notice["message"].startswith("api (Python) could not be indexed.")
        [project] = client.status()["unbuilt"]
        assert "out of cheese" in project["last_failure"]["summary"]
        covered, uncovered = [await client.open(mono / top / "a.py") for top in ("web", "api")]
        [mark] = await client.marks(uncovered, "not_indexed")
        await client.check()
        assert (client.diagnostics[covered], client.not_indexed) == ([], [{"uris": [uncovered]}])
        stand_in.after("")
        [action] = await client.actions(uncovered, mark)
        await client.apply(action)
        await client.shows("fresh", name="api/index.scip", timeout=PATIENCE)
        await client.until(lambda: client.not_indexed[-1] == {"uris": []})
        assert client.status()["unbuilt"] == []


async def test_an_index_above_a_nearer_project_covers_it_only_with_documents(rig, stand_in):
    for top in ("mixed", "pure"):
        rig.write(f"{top}/package.json", "{}")
        rig.write(f"{top}/a.ts", "")
    rig.write("mixed/tool.py", "b=1\n")
    nearer = [{"root": top, "indexer": "scip-typescript"} for top in ("mixed", "pure")]
    rig.configure(stand_in.index, *nearer)
    rig.run("reindex", "scip")
    async with serving(rig / "mixed", rig / "pure") as client:
        assert list(client.status(rig / "mixed")["titles"]) == ["scip", "mixed/index.scip"]
        assert list(client.status(rig / "pure")["titles"]) == ["pure/index.scip"]
