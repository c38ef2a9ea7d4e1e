"""A pattern that could take far too long to match is refused."""

from scip_fresh.files.patterns import Patterns
from tests.support.repos import Repo


def test_a_pattern_of_many_wildcards_is_a_plain_error(tmp_path):
    repo = Repo.create(tmp_path / "repo", {"a" * 200: ""})
    repo.configure({"inputs": ["*a" * 20 + "b"]})
    assert "more than 4 wildcards" in repo.run("check", code=2).stderr


def test_an_elaborate_ordinary_pattern_is_within_the_limit():
    assert Patterns(("**/*gen*/**/*.test.*",)).matches("web/generated/api/a.test.ts")
