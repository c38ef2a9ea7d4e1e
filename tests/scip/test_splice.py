"""Indexes are put together from pieces, byte for byte."""

import io
from contextlib import ExitStack

import pytest

from scip_fresh.files.digests import digest_file
from scip_fresh.scip.reader import IndexFile, read_project_root
from scip_fresh.scip.splice import Pieces, relocate, splice
from scip_fresh.scip.wire import UnreadableIndexError, open_wire
from tests.support.indexes import encode_document, encode_field, encode_metadata


def external(name, text=""):
    return encode_field(3, encode_field(1, name) + encode_field(3, text))


@pytest.fixture
def opened(tmp_path):
    with ExitStack() as files:

        def wire_of(*parts):
            path = tmp_path / str(len(list(tmp_path.iterdir())))
            path.write_bytes(b"".join(parts))
            return files.enter_context(open_wire(str(path)))

        yield wire_of


def test_new_pieces_replace_old_ones_and_the_rest_are_copied(opened, tmp_path):
    large, accented = encode_document("a", text="x" * (3 << 20)), encode_document("é", text="new")
    old = [large, encode_document("gone"), encode_document("é"), external("m"), external("unused")]
    new = [accented, external("z"), encode_document("added"), external("m", "new"), external("b")]
    output = tmp_path / "output"
    pieces = Pieces(opened(encode_metadata(), *old)), [Pieces(opened(*new))]
    digest = splice(str(output), *pieces, ["a", "added", "é"], lambda name: name != b"unused")
    documents = large + encode_document("added") + accented
    externals = external("b") + external("m", "new") + external("z")
    assert output.read_bytes() == encode_metadata() + documents + externals
    assert digest == digest_file(str(output))


def test_an_index_with_two_documents_for_one_file_is_refused(opened):
    with pytest.raises(UnreadableIndexError, match="two documents"):
        Pieces(opened(encode_metadata(), encode_document("a"), encode_document("a", text="b")))


def test_relocating_changes_only_the_project_root(opened, tmp_path):
    part, root = encode_metadata() + encode_document("a", text="x"), "file:///" + "long/" * 40
    with open(tmp_path / "moved", "wb") as output:
        relocate(output, opened(part, part), root)
    moved = (tmp_path / "moved").read_bytes()
    assert read_project_root(str(tmp_path / "moved")) == root
    assert IndexFile(str(tmp_path / "moved")).tool.name == "stand-in"
    back = io.BytesIO()
    relocate(back, opened(moved), "file:///build")
    assert back.getvalue() == part + part
