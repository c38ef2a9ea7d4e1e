"""Diagnostics and their quick fix."""

import pytest
from lsprotocol.types import DiagnosticSeverity as Severity

from tests.support.client import serving
from tests.support.repos import Repo


@pytest.fixture
def shop(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "python", index=True)
    repo.run("stamp", code=0)
    return repo


async def test_edit_commit_quick_fix_fresh_each_show_in_the_diagnostics(repo):
    async with serving(repo.path) as client:
        assert client.statuses[0]["workspace"] == repo.path.as_uri()
        uri = await client.open(repo / "a.py")
        repo.write("a.py", "a=2\n")
        client.type(uri, "a=2\n")
        [mark] = await client.marks(uri, "digest_mismatch")
        assert (mark.source, mark.severity) == ("scip-fresh", Severity.Information)
        repo.commit()
        repo.commit("README.md", "More\n")
        await client.until(lambda: "2 commits" in client.diagnostics[uri][0].message)
        [mark] = await client.marks(uri, "commits_behind")
        assert mark.message == "index is 2 commits behind HEAD; this file changed"
        assert mark.severity == Severity.Warning
        [action] = await client.actions(uri, mark)
        assert (action.title, action.kind) == ("Re-index now", "quickfix")
        await client.execute(action.command.command, action.command.arguments[0] | {"wait": True})
        assert (client.diagnostics[uri], client.messages, client.prompts) == ([], [], [])
        await client.shows("fresh")
        assert any(status["busy"] for status in client.statuses)
        kinds = [progress.value["kind"] for progress in client.progress]
        assert (kinds[0], kinds[-1], "report" in kinds) == ("begin", "end", True)


async def test_a_wide_cause_shows_on_every_open_source(shop):
    shop.write("README.md", "")
    async with serving(shop.path) as client:
        source, readme = [await client.open(shop / n) for n in ("shop/main.py", "README.md")]
        shop.prepend("pyproject.toml", "\n")
        [mark] = await client.marks(source, "digest_mismatch")
        assert "pyproject.toml" in mark.message and mark.severity == Severity.Warning
        shop.write("index.scip", "junk")
        await client.marks(source, "indexer_error")
        assert client.diagnostics[readme] == []
        client.set(diagnostics={"severity": "error"})
        await client.until(lambda: client.diagnostics[source][0].severity == Severity.Error)
        client.set(diagnostics={"severity": "off"})
        await client.marks(source)


@pytest.mark.parametrize("index", [False, True], ids=["no index", "unverified"])
async def test_nothing_nags(tmp_path, index):
    repo = Repo.sample(tmp_path / "repo", "python", index=index)
    async with serving(repo.path) as client:
        uri = await client.open(repo / "shop/main.py")
        await client.check()
        assert (client.diagnostics[uri], client.messages) == ([], [])


@pytest.mark.parametrize(
    ("encoding", "start", "end"), [("utf-8", 28, 35), ("utf-16", 20, 25), ("utf-32", 18, 23)]
)
async def test_positions_in_each_encoding_mark_the_same_text(shop, encoding, start, end):
    shop.write(
        "shop/unicode.py", (shop / "shop/unicode.py").read_text().replace("def größe", "def other")
    )
    async with serving(shop.path, encoding=encoding) as client:
        uri = await client.open(shop / "shop/unicode.py")
        top, hint = await client.marks(uri, "digest_mismatch", "moved_definition")
        assert (hint.range.start.line, hint.range.start.character) == (7, start)
        assert hint.range.end.character == end
        assert top.range.end.character == {"utf-8": 34, "utf-16": 31, "utf-32": 30}[encoding]


async def test_unsaved_buffers_count_as_targets_and_as_sources(shop):
    async with serving(shop.path) as client:
        main, cart = [await client.open(shop / f"shop/{n}.py") for n in ("main", "cart")]
        moved = (shop / "shop/cart.py").read_text().replace("    def total", "\n    def total")
        client.type(cart, moved)
        [hint] = await client.marks(main, "moved_definition")
        assert (hint.severity, hint.range.start.line) == (Severity.Hint, 8)
        assert hint.related_information[0].location.uri == cart
        [action] = await client.actions(main, hint)
        assert action.title == "Re-index now (save first)"
        assert action.command.arguments[0]["save"] == [cart]
        assert hint.message.startswith("the index ")
        await client.apply(action)
        await client.until(lambda: client.messages)
        assert "Save shop/cart.py first" in client.messages[0].message
        assert client.status()["report"]["details"]["scip"]["state"] == "fresh"
        client.type(main, "\n" + (shop / "shop/main.py").read_text())
        await client.marks(main)
        client.set(diagnostics={"unsavedChanges": True})
        await client.marks(main, "unsaved_changes")


async def test_hints_are_capped(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "typescript")
    repo.write("src/many.ts", 'import { FIRST } from "./crlf";\n' + "FIRST;\n" * 500)
    repo.reindex()
    repo.prepend("src/crlf.ts", "\n")
    async with serving(repo.path) as client:
        uri = await client.open(repo / "src/many.ts")
        assert len(await client.marks(uri, "moved_definition")) == 100


async def test_a_source_with_no_document_says_so_once_and_quietly(rig):
    for name in ("skip_me.py", "node_modules/dep/a.js", "notes.txt"):
        rig.write(name, "text\n")
    rig.write("skip_empty.py", "")
    rig.run("reindex")
    async with serving(rig.path) as client:
        for name in ("a.py", "node_modules/dep/a.js", "notes.txt", "skip_empty.py"):
            assert client.diagnostics[await client.open(rig / name)] == []
        uri = await client.open(rig / "skip_me.py")
        [mark] = client.diagnostics[uri]
        assert (mark.code, mark.severity) == ("not_indexed", Severity.Hint)
        assert list(await client.actions(uri, mark)) == []


async def test_a_typo_in_the_configuration_is_marked_on_its_line(rig, stand_in):
    config = rig / "scip-fresh.toml"
    good = config.read_text()
    async with serving(rig.path) as client:
        rig.write(config, good + "tiemout = 5\n")
        [mark] = await client.until(lambda: client.diagnostics.get(config.as_uri()))
        assert (mark.range.start.line, mark.severity) == (3, Severity.Error)
        assert 'Did you mean "timeout"?' in mark.message
        rig.write(config, good)
        await client.marks(config.as_uri())
        uri = await client.open(config)
        client.type(uri, "\nrequires = []\n" + good)
        [mark] = await client.marks(uri, "config_invalid")
        assert mark.range.start.line == 1


async def test_a_changed_dependency_is_named_by_its_package(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "typescript")
    repo.write(".gitignore", "node_modules/\n")
    repo.write("node_modules/@acme/db/index.d.ts", "export const post: 1;\n")
    repo.write("src/db.ts", 'export { post } from "@acme/db";\n')
    repo.reindex()
    repo.prepend("node_modules/@acme/db/index.d.ts", "export const user: 1;\n")
    async with serving(repo.path) as client:
        assert client.status()["packages"] == {"node_modules/@acme/db": "@acme/db"}
        [mark] = client.diagnostics[await client.open(repo / "src/db.ts")]
        assert "@acme/db" in mark.message
