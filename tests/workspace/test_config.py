"""`scip-fresh.toml`."""

import json

import pytest

from scip_fresh.workspace.config import ConfigError, parse_config
from scip_fresh.workspace.config_keys import json_schema
from tests.support.repos import TESTS, Repo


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
        pytest.param("[[index]]\n" * 1001, ['"index" has over 1,000'], id="many"),
        pytest.param("#" * (2 << 20), ["larger than 1 MiB"], id="huge"),
    ],
)
def test_an_error_names_the_key_and_the_fix(tmp_path, text, words):
    Repo(tmp_path).write("scip-fresh.toml", text)
    error = Repo(tmp_path).run("check", code=2).stderr
    assert all(word in error for word in ["scip-fresh.toml", *words]), error


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "# comand = 1\n[[index]]\ncomand = [] # here",
        '[[index]]\ntimeout = 1\n[[ index ]]\npath = "b.scip"\n"timeout" = 0 # here',
        '[[index]]\nname = "a"\nroot = "../up" # here',
        '[[index]]\nname = "a"\npath = "a.py" # here',
        '[[index]]\nname = "a"\n[[index]] # here\nname = "b"',
        '[[index]]\nname = "a"\n[[indexes]] # here',
        'index = [\n{ name = "a" },\n{ nmae = "b" }, # here\n]',
        '\nrequire = ["semgrap"] # here',
        "[[index]]\nname = scip # here\ntimeout = 1",
        '[[index]]\ninputs = ["a" # here\n\n',
    ],
)
def test_an_error_knows_its_line(tmp_path, text, line_end):
    with pytest.raises(ConfigError) as raised:
        parse_config(str(tmp_path), text.replace("\n", line_end), ["scip", "semgrep"])
    assert text.split("\n")[raised.value.line].endswith("# here")


def test_a_backslash_between_folders_is_a_slash(tmp_path):
    text = "[[index]]\n" + r"inputs = ['.\pkg\sub\*.py', '\#a', 'b\[1\].py']"
    [target] = parse_config(str(tmp_path), text, []).targets
    assert target.inputs == ("/pkg/sub/*.py", r"\#a", r"b\[1\].py")


def test_the_published_schema_is_the_parsers():
    published = TESTS.parent / "client-vscode/assets/scip-fresh.schema.json"
    assert json.loads(published.read_text()) == json_schema(), "Run `npm run protocol`."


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


def test_an_artifact_is_judged_and_built_like_an_index(tmp_path):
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
