"""TOML that would cost the parser far more than its size is refused before it is parsed."""

import tomllib

import pytest

from scip_fresh.files.manifests import load_toml
from tests.support.repos import Repo

LONG = ".".join(["a"] * 16_000)
DEEP = ".".join(["a"] * 15)
COSTLY = {
    "key": f"{LONG} = 1",
    "table": f"[{LONG}]",
    "array of tables": f"[[ {LONG} ]]",
    "inline table": f"x = {{y = 1, {LONG} = 1}}",
    "quoted parts": " . ".join(['"a\\""', "'b'"] * 4000) + " = 1",
    "after CRLF": f"x = 1\r\n\t{LONG} = 1",
    "unfinished": LONG,
    "many keys under a header": f"[{DEEP}]\n" + "".join(f"k{n}.{DEEP}=1\n" for n in range(9000)),
    "many headers": "".join(f"[k{n}.{DEEP}]\n" for n in range(9000)),
}


@pytest.mark.parametrize("text", COSTLY.values(), ids=COSTLY)
def test_the_parser_never_sees_it(text, monkeypatch):
    monkeypatch.delattr(tomllib, "loads")
    with pytest.raises(ValueError, match=r"more than .* \(at line \d+"):
        load_toml(text)


def test_ordinary_dots_are_welcome():
    text = f'[tool."a.b".{DEEP[4:]}]\nk.{DEEP} = ["{LONG}", 1.5]\n"{LONG}" = 1\n'
    assert load_toml(text) == tomllib.loads(text)


@pytest.mark.parametrize("text", [COSTLY["key"], "x = " + "[" * 9000, "x = " + "9" * 9000], ids=len)
def test_a_configuration_like_that_is_a_plain_error(tmp_path, text):
    repo = Repo.create(tmp_path / "repo", {"scip-fresh.toml": text})
    assert "scip-fresh.toml" in repo.run("check", code=2).stderr
