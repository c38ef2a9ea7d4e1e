"""`check PATH...` and `explain` answer for single files."""

import json

import pytest

from tests.support.repos import Repo


@pytest.fixture
def shop(tmp_path):
    """The TypeScript sample, whose `main.ts` uses `cart.ts`, with an index and no stamp."""
    return Repo.sample(tmp_path / "repo", "typescript", index=True)


def states(repo, *paths, code, **options):
    report = json.loads(repo.run("check", "--json", *paths, code=code, **options).stdout)
    assert list(report["files"]) == list(paths)
    return [status["state"] for status in report["files"].values()]


def test_each_file_has_its_own_state_and_decides_the_exit_code(shop):
    shop.run("stamp", code=0)
    shop.prepend("src/cart.ts", "\n")
    shop.write("src/new.ts", "")
    (shop / "src/unicode.ts").unlink()
    assert states(shop, "./crlf.ts", cwd="src", code=0) == ["current"]
    paths = "src/main.ts", "src/cart.ts", "src/new.ts", "src/unicode.ts", "package.json", "none.ts"
    expected = ["misleading", "changed", "changed", "changed", "not_indexed", "not_indexed"]
    assert states(shop, *paths, code=1) == expected
    assert "src/main.ts: misleading" in shop.run("check", "src/main.ts", code=1).stdout
    assert "| **not indexed** |" in shop.run("check", "--markdown", "none.ts", code=1).stdout


@pytest.mark.parametrize(
    ("path", "index", "state", "code"),
    [
        ("src/crlf.ts", "scip", "current", 0),
        ("src/cart.ts", "scip", "changed", 1),
        ("src/main.ts", "scip", "misleading", 1),
        ("package.json", None, "not_indexed", 1),
    ],
)
def test_explain_gives_the_same_state(shop, path, index, state, code):
    shop.run("stamp", code=0)
    shop.prepend("src/cart.ts", "\n")
    answer = json.loads(shop.run("explain", "--json", path, code=code).stdout)
    assert (answer["index"], answer["state"]) == (index, state)


@pytest.mark.parametrize("doubt", ["no stamp", "configuration", "broken", "damaged stamp"])
def test_a_file_is_unknown_when_its_index_cannot_vouch_for_it(shop, doubt):
    if doubt != "no stamp":
        shop.run("stamp", code=0)
    if doubt == "configuration":
        shop.write("tsconfig.json", '{"compilerOptions": {"strict": false}}')
    elif doubt == "broken":
        shop.write("index.scip", b"")
    elif doubt == "damaged stamp":
        next((shop / ".scip-fresh/stamps").iterdir()).write_text("{}")
    assert states(shop, "README.md", "src/main.ts", code=3) == ["not_indexed", "unknown"]


def test_with_no_index_nothing_is_indexed(shop):
    (shop / "index.scip").unlink()
    assert states(shop, "src/main.ts", code=1) == ["not_indexed"]
    assert "scip-fresh reindex" in shop.run("explain", "src/main.ts", code=1).stdout


@pytest.mark.parametrize(("path", "word"), [("src", "folder"), ("../other.ts", "outside")])
def test_what_is_no_file_of_the_workspace_is_bad_usage(shop, path, word):
    assert word in shop.run("check", path, code=2).stderr


def test_with_no_command_it_checks(shop):
    shop.run("stamp", code=0)
    assert shop.run(code=0).stdout == shop.run("check").stdout
    assert "files" not in json.loads(shop.run("-C", "src", "--json", code=0).stdout)
