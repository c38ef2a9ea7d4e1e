"""The readers give typed answers for any input, and the quick paths agree with the slow ones."""

import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from scip_fresh import default_freshness_registry
from scip_fresh.files import git
from scip_fresh.files.digests import Digests
from scip_fresh.files.patterns import Patterns
from scip_fresh.inputs.slices import MAX_SLICE_BYTES, read_slice, slice_path
from scip_fresh.inputs.stamps import BadStamp, Stamp, decode_stamp
from tests.support.repos import Repo

STORED = Path(__file__).parent / "stamp-format-1.json"
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)
KEYS = (
    "last_indexed_commit files_indexed files_in_repo indexer_errors last_indexed_at last_traced_at"
    " built_image_digest last_traced_image_digest rule_pack_version expected_rule_pack_version"
)


def test_a_stamp_in_the_first_format_opens_whole():
    stamp = decode_stamp(STORED.read_bytes())
    assert (stamp.path, list(stamp.documents)) == ("index.scip", ["a.py"])
    assert decode_stamp(stamp.encoded) == stamp


@settings(max_examples=400)
@given(st.integers(0, 2000), st.integers(0, 20), st.binary(max_size=8))
def test_a_damaged_stamp_is_refused_or_unchanged(start, length, junk):
    whole = STORED.read_bytes()
    found = decode_stamp(whole[:start] + junk + whole[start + length :])
    assert isinstance(found, BadStamp) or found == decode_stamp(whole)


@pytest.mark.parametrize(
    "content", [b"[" * 100_000, b"9" * 10_000, b"\xff\xfe\x00", b"null", b"[]"], ids=len
)
def test_hostile_json_is_refused(tmp_path, content):
    Repo(tmp_path).write(slice_path("scip"), content)
    assert not isinstance(decode_stamp(content), Stamp)
    slice_, fault = read_slice(str(tmp_path), "scip")
    assert slice_ == {} and "scip.json" in fault


def test_a_slice_past_the_limit_or_a_pipe_is_refused(tmp_path):
    Repo(tmp_path).write(slice_path("scip"), "")
    os.truncate(tmp_path / slice_path("scip"), MAX_SLICE_BYTES + 1)
    os.mkfifo(tmp_path / slice_path("semgrep"))
    assert "larger than 64 MiB" in read_slice(str(tmp_path), "scip")[1]
    assert read_slice(str(tmp_path), "semgrep")[0] == {}


@given(st.dictionaries(st.sampled_from(KEYS.split()), values))
def test_no_slice_makes_a_built_in_check_raise(slice_):
    slices = dict.fromkeys(default_freshness_registry.registered_names(), slice_)
    assert "construction_failed" not in repr(default_freshness_registry.dispatch_all(slices, "9f"))


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(["*.py", "a.py", "a*y", "a/", "/a/", "b", "/b", "a/*.py", "*", "!a.py"])
    ),
    st.lists(st.sampled_from(["a", "b", "a.py", "ay", "c.txt"]), min_size=1, max_size=3),
)
def test_patterns_agree_with_pathspec(lines, parts):
    path = "/".join(parts)
    assert Patterns(tuple(lines)).matches(path) == GitIgnoreSpec.from_lines(lines).match_file(path)


def test_a_file_that_was_just_written_is_read_again(tmp_path):
    digests = Digests(str(tmp_path))
    seen = set()
    for number in range(100, 300):
        (tmp_path / "a").write_text(str(number))
        digests.refresh(["a"])
        seen.add(digests.of("a"))
    assert len(seen) == 200


def test_git_says_why_it_cannot_answer(tmp_path, monkeypatch):
    probe = git.Git(str(tmp_path))
    assert "not a git repository" in probe.files().reason
    repo = Repo.create(tmp_path, {}, commit=False)
    assert probe.head() == (git.Unavailable("there is no commit yet"), "main")
    assert isinstance(probe.count_apart("0" * 40, repo.commit()), git.Unavailable)
    repo.write("bin/git", "#!/bin/sh\nexec sleep 600\n")
    (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setattr(git, "TIMEOUT", 0.05)
    assert "did not answer" in probe.head().commit.reason


def test_names_that_look_like_gits_own_columns_are_listed_exactly(tmp_path):
    decoy = f"x 160000 {'a' * 40} 0\tb"
    repo = Repo.create(tmp_path, {"? a": "", decoy: ""}, commit=False)
    (repo / "link").symlink_to("? a")
    repo.commit()
    repo.write(f"H {decoy[2:]}", "")
    found = git.Git(str(tmp_path)).files()
    assert found == (["? a", "link", decoy], [f"H {decoy[2:]}"], [], ["link"])
