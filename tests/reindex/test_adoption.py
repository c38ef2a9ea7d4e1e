"""An index that someone else built: the audit, `stamp` and `explain`."""

import json

import pytest

from tests.support.indexes import encode_document, encode_metadata
from tests.support.repos import Repo

LANGUAGES = [("python", "shop/cart.py"), ("typescript", "src/cart.ts"), ("rust", "src/cart.rs")]


@pytest.fixture
def bare(tmp_path):
    return Repo.sample(tmp_path / "repo", "python", index=True)


@pytest.mark.parametrize(("language", "source"), LANGUAGES)
def test_audit_then_stamp_takes_an_index_from_unverified_to_fresh(tmp_path, language, source):
    repo = Repo.sample(tmp_path / "repo", language, index=True)
    summary = repo.expect("provenance_unknown")["summary"]
    assert "re-index" in summary and "stamp" in summary
    repo.prepend(source, "\n")
    repo.expect("digest_mismatch", {source: "modified"}, actual="unknown")
    assert source in repo.run("stamp", code=1).stderr
    assert not (repo / ".scip-fresh").exists()
    (repo / source).unlink()
    repo.expect("digest_mismatch", {source: "deleted"})
    repo.git("restore", source)
    repo.write(source.replace("cart", "unindexed"), "")
    assert "1 of " in repo.run("stamp", code=0).stdout
    assert "adopted" in repo.expect("fresh")["summary"]


def test_force_overrules_the_audit_but_not_a_broken_index(bare):
    bare.prepend("shop/cart.py", "\n")
    bare.run("stamp", "--force", code=0)
    bare.expect("fresh")
    bare.write("index.scip", "junk")
    bare.run("stamp", "--force", code=1)


@pytest.mark.parametrize("autocrlf", [False, True])
def test_stamping_a_commit_is_exact_at_once(bare, autocrlf):
    built = bare.git("rev-parse", "HEAD")
    bare.write(".git/info/exclude", "index.scip\n")
    if autocrlf:
        bare.git("config", "core.autocrlf", "true")
        for path in (bare / "shop").iterdir():
            path.unlink()
        bare.git("restore", ".")
        assert b"\r\n" in (bare / "shop/main.py").read_bytes()
    bare.prepend("shop/cart.py", "\n")
    bare.git("rm", "shop/unicode.py")
    bare.commit("shop/new.py", "")
    assert "shop/cart.py" in bare.run("stamp", "--commit", "HEAD", code=1).stderr
    bare.run("stamp", "--commit", "HEAD~", code=0)
    changes = {"shop/cart.py": "modified", "shop/new.py": "added", "shop/unicode.py": "deleted"}
    bare.expect("commits_behind", changes, n=1, last_indexed=built)
    bare.git("checkout", built)
    bare.expect("fresh")


def test_an_unknown_revision_is_a_usage_error(bare):
    assert "nowhere" in bare.run("stamp", "--commit", "nowhere", code=2).stderr


@pytest.mark.parametrize("stamped", [False, True])
def test_explain_lists_only_definitions_that_moved(bare, stamped):
    if stamped:
        bare.run("stamp", code=0)
    assert "No jump" in bare.run("explain", "shop/main.py", code=0 if stamped else 3).stdout
    text = (bare / "shop/cart.py").read_text()
    bare.write("shop/cart.py", text.replace("    def total", "\n    def total"))
    answer = json.loads(bare.run("explain", "main.py", "--json", cwd="shop", code=1).stdout)
    [reference] = answer.pop("references")
    assert reference.pop("symbol").endswith("Cart#total().")
    assert answer | reference == {
        "path": "shop/main.py",
        "index": "scip",
        "state": "misleading",
        "line": 8,
        "character": 16,
        "target": "shop/cart.py",
    }
    assert "return cart.total()" in bare.run("explain", "shop/main.py", code=1).stdout


def test_explain_never_shows_text_from_outside(tmp_path):
    symbol = "scip-python python p 1 lib/secret."
    repo = Repo.create(tmp_path / "repo", {"a.py": "secret\n"})
    (tmp_path / "lib.py").write_text("secret = 1\n")
    repo.write(
        "index.scip",
        encode_metadata("scip-python")
        + encode_document("a.py", [([0, 0, 6], symbol, False)])
        + encode_document("../lib.py", [([0, 0, 6], symbol, True)]),
    )
    repo.run("stamp", code=0)
    (tmp_path / "lib.py").write_text("PASSWORD = 1\nsecret = 1\n")
    (repo / "link.py").symlink_to("../lib.py")
    output = repo.run("explain", "a.py", code=1).stdout
    assert "../lib.py" in output and "PASSWORD" not in output
    for name in ("../lib.py", "link.py", "absent.py"):
        repo.run("explain", name, code=2)
    (repo / "index.scip").unlink()
    repo.run("explain", "a.py", code=1)


def test_explain_reads_a_large_index_by_its_saved_contents(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "typescript", index=True)
    repo.env = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    padding = b"".join(encode_document(f"/built/{number}.ts") for number in range(2000))
    repo.write("index.scip", (repo / "index.scip").read_bytes() + padding)
    repo.run("stamp", code=0)
    repo.prepend("src/cart.ts", "\n")
    [saved] = (tmp_path / "cache/scip-fresh/contents").iterdir()
    with_contents = repo.run("explain", "src/main.ts", code=1).stdout
    saved.write_bytes(saved.read_bytes()[:-9])
    assert repo.run("explain", "src/main.ts", code=1).stdout == with_contents
