"""Stored values are checked as they are read, and a command's report is the library's."""

import json
import subprocess
import sys

import pytest

from scip_fresh import check_workspace
from scip_fresh.inputs.slices import slice_path
from scip_fresh.inputs.stamps import Stamp, StoredScope
from scip_fresh.model.plain import from_json, to_json


@pytest.fixture
def stored(repo):
    [file] = (repo / ".scip-fresh/stamps").iterdir()
    return json.loads(file.read_bytes())["stamp"]


def test_a_stamp_survives_json_with_any_name_of_a_file(stored):
    stored["others"]["caf\udce9.py"] = ""
    stored["root"] = "caf\udce9"
    stored["gaps"] = [{"cause": "skipped", "count": 1, "paths": ["\udce9"], "summary": ""}]
    assert json.loads(to_json(from_json(Stamp, stored))) == stored


@pytest.mark.parametrize(
    "damage",
    [
        {"commit": "--output=file"},
        {"index_digest": "0" * 40 + "\n"},
        {"sources": -1},
        {"sources": True},
        {"kind": "other"},
        {"path": None},
        {"command": "ls"},
        {"command": [1]},
        {"documents": {"a.py": 1}},
        {"documents": []},
        {"indexed_at": "2026-01-31T12:00:00"},
        {"gaps": [{"cause": "skipped"}]},
        {"scope": {"unknown": 1}},
        {"observed": {}},
    ],
    ids=str,
)
def test_a_stored_value_of_the_wrong_shape_is_refused(stored, damage):
    with pytest.raises(ValueError):
        from_json(Stamp, stored | damage)


def test_a_plain_value_is_immutable_and_compares_by_its_fields():
    scope = StoredScope(recipe="scip-go")
    assert {scope} == {StoredScope().model_copy(update={"recipe": "scip-go"})} != {StoredScope()}
    with pytest.raises(AttributeError):
        scope.recipe = None


def test_a_command_prints_the_report_that_pydantic_would(repo):
    traced = {"built_image_digest": "a", "last_traced_image_digest": "a"}
    slices = {
        "runtime_trace": traced | {"last_traced_at": "2026-01-31T12:00:00.5+02:00"},
        "semgrep": {"rule_pack_version": "1", "expected_rule_pack_version": "é"},
        "gitleaks": {},
    }
    for name, content in slices.items():
        repo.write(slice_path(name), json.dumps(content))
    for change in (repo.commit, lambda: repo.write("b.py", ""), repo.commit):
        change()
        expected = json.dumps(check_workspace(repo.path).model_dump(mode="json"))
        assert repo.run("check", "--json").stdout == f"{expected}\n"


def test_a_re_index_does_not_load_pydantic(repo):
    command = [sys.executable, "-X", "importtime", "-m", "scip_fresh", "reindex"]
    imports = subprocess.run(command, cwd=repo.path, capture_output=True, text=True).stderr
    assert "scip_fresh.reindex.trust" in imports and "pydantic" not in imports
