"""A file that was moved into place need not be read again, unless something has written it."""

import os

import pytest

from scip_fresh.files.digests import Digests, digest_bytes, digest_file, moving

VOUCHED = "f" * 40


@pytest.fixture
def paths(tmp_path):
    (tmp_path / "built").write_bytes(b"ours")
    Digests(str(tmp_path)).settled_signatures(["built"])
    return tmp_path / "built", tmp_path / "index"


def test_a_moved_file_is_not_read_until_it_is_written(paths):
    built, index = paths
    with moving(built, index, VOUCHED):
        os.replace(built, index)
    assert digest_file(index) == VOUCHED
    index.write_bytes(b"mine")
    assert digest_file(index) == digest_bytes(b"mine")


def test_a_file_that_is_written_as_it_arrives_is_read(paths):
    built, index = paths
    with moving(built, index, VOUCHED):
        os.replace(built, index)
        index.write_bytes(b"mine")
    assert digest_file(index) == digest_bytes(b"mine")
