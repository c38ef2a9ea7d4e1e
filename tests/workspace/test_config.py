"""`scip-fresh.toml`."""

import pytest

from tests.support.repos import Repo


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[index]]\ncomand = []", ['"comand"', 'Did you mean "command"']),
        ("requires = []", ['"requires"', '"require"']),
        ('require = ["semgrap"]', ["require", '"semgrep"']),
        ("[index]", ["[[index]]"]),
        ('path = "x.scip"', ['"path"', "[[index]]"]),
        ("[[index]]\nrequire = []", ['"require"', "above"]),
        ('[[index]]\ncommand = "make index"', ['"command"', "list"]),
        ("[[index]]\ntimeout = true", ['"timeout"', "seconds"]),
        ("[[index]]\ntimeout = nan", ['"timeout"', "seconds"]),
        ('[[index]]\nindexer = "scip-ts"', ["indexer", "scip-"]),
        ('[[index]]\nkind = "tags"', ['"kind"', '"artifact"']),
        ('[[index]]\nkind = "artifact"\npath = "tags"', ['needs "inputs"']),
        ('[[index]]\ninputs = ["../x/*.py"]', ['"inputs"', "root"]),
        ("[[index]]\n[[index]]", ["number 2", "used twice"]),
        ('[[index]]\nname = "semgrep"', ["name", "taken"]),
        ("[[index", ["not valid TOML"]),
        ("# é".encode("latin-1"), ["UTF-8"]),
        pytest.param("#" * (2 << 20), ["larger than 1 MiB"], id="huge"),
    ],
)
def test_an_error_names_the_key_and_the_fix(tmp_path, text, words):
    Repo(tmp_path).write("scip-fresh.toml", text)
    error = Repo(tmp_path).run("check", code=2).stderr
    assert all(word in error for word in ["scip-fresh.toml", *words]), error


def test_crlf_and_a_byte_order_mark_read_the_same(rig):
    before = rig.report()
    text = (rig / "scip-fresh.toml").read_text()
    rig.write("scip-fresh.toml", "\ufeff" + text.replace("\n", "\r\n"))
    assert rig.report() == before


def test_without_inputs_the_documents_extensions_are_the_patterns(tmp_path, stand_in):
    repo = Repo.create(tmp_path / "repo", {"app/a.py": "", "app/b.ts": "", "c.py": ""})
    repo.configure(
        {"name": "mine", "root": "app", "path": "out/x.scip", "command": stand_in.index["command"]}
    )
    repo.expect("upstream_scip_unavailable", name="mine")
    repo.reindex()
    assert stand_in.runs == 1
    for name in ("app/b.ts", "c.py", "app/new.py"):
        repo.write(name, "changed")
    repo.expect("coverage_gap", {"app/new.py": "added"}, name="mine")


def test_an_artifact(tmp_path):
    repo = Repo.create(tmp_path / "repo", {"src/a.c": "int a;\n", "tags": "by hand"})
    command = ["sh", "-c", 'cat src/*.c > "$0"', "{output}"]
    repo.configure(
        {"kind": "artifact", "path": "tags", "inputs": ["./src/*.c"], "command": command}
    )
    repo.expect("provenance_unknown", name="tags")
    repo.run("stamp", code=0)
    repo.expect("fresh", name="tags")
    repo.commit("src/a.c", "int b;\n")
    assert repo.expect("commits_behind", {"src/a.c": "modified"}, "tags")["kind"] == "artifact"
    repo.reindex()
    assert (repo / "tags").read_text() == "int b;\n"
    repo.configure({"kind": "artifact", "path": "more", "inputs": ["*.cc"], "command": command})
    assert "match no file" in repo.run("reindex", code=2).stderr
