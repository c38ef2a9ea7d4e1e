"""The reader lists an index's documents, and refuses a bad file with its cause."""

import bz2
import gzip
import lzma
import os
import subprocess
import sys
import tarfile
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from scip_fresh.scip import reader
from scip_fresh.scip.reader import IndexFile, Tool, UnreadableIndexError, read_tool
from tests.support.indexes import encode_document, encode_field, encode_metadata, encode_varint

METADATA = encode_metadata()
DOCUMENT = encode_document("a.py", [([0, 0, 1], "local 0", True)])


@pytest.mark.parametrize(
    ("language", "tool", "count"),
    [
        ("python", Tool("scip-python", "0.6.6"), 5),
        ("typescript", Tool("scip-typescript", "0.4.0"), 4),
        ("rust", Tool("rust-analyzer", "1.96.0"), 4),
    ],
)
def test_real_indexes_list_their_documents(samples, language, tool, count):
    index, _ = samples[language]
    index.validate()
    assert (index.tool, read_tool(index.path), len(index.documents)) == (tool, tool, count)


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        (["./a//b.ts", "a\\b.ts", "a/c/../b.ts"], ["a/b.ts"]),
        (["../../a.ts", "..\\b.ts"], ["../../a.ts", "../b.ts"]),
        (["/usr/include/a.h", "C:\\src\\a.cs"], ["/usr/include/a.h", "C:/src/a.cs"]),
        (["caf\udce9.py", "名前.py"], ["caf\udce9.py", "名前.py"]),
        (["", ".", "./"], []),
        ([], []),
    ],
)
def test_paths_are_normalised(make_index, written, listed):
    assert list(make_index(*map(encode_document, written)).documents) == listed


def test_fields_may_come_in_any_order(tmp_path):
    path_last = encode_field(2, encode_field(5, "x" * 200_000) + encode_field(1, "late.py"))
    unknown = encode_field(9, 300) + encode_field(10, "later schema")
    (tmp_path / "i").write_bytes(path_last + METADATA + unknown + encode_field(3, b"") + DOCUMENT)
    index = IndexFile(str(tmp_path / "i"))
    assert (index.tool.name, list(index.documents)) == ("stand-in", ["late.py", "a.py"])


def test_joined_indexes_keep_their_own_indexers(make_index):
    index = make_index(DOCUMENT, encode_metadata("other"), encode_document("b.py"), tool="first")
    tools = [copy.tool for name in index.documents for copy in index.decode(name)]
    assert (index.tool.name, tools) == ("first", ["first", "other"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (METADATA[:-1], "it is cut off"),
        (METADATA + DOCUMENT[:-1], "it is cut off"),
        (METADATA + b"\x12", "it is cut off"),
        (METADATA + b"\x12" + encode_varint(1 << 62), "it is cut off"),
        (b'{"documents": []}', "not a SCIP index but JSON"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"\n<html>" + b"text " * 100, "a web page"),
        (gzip.compress(METADATA + DOCUMENT), "gunzip"),
        (lzma.compress(METADATA + DOCUMENT), "unxz"),
        (bz2.compress(METADATA + DOCUMENT), "bunzip2"),
        (b"\x28\xb5\x2f\xfd\x04\x58" + METADATA, "unzstd"),
        (tarfile.TarInfo("index.scip").tobuf(), "a tar archive"),
        (bytes(1000), "not a SCIP index"),
        (DOCUMENT, "not a SCIP index"),
        (METADATA + b"\x12" + b"\xff" * 30, "not a SCIP index"),
        (METADATA + encode_document("a\0b"), "NUL"),
        (METADATA + encode_document("a" * 5000), "longer than 4,096 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_content_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "i").write_bytes(content)
    with pytest.raises(UnreadableIndexError, match=cause):
        IndexFile(str(tmp_path / "i"))


@pytest.mark.parametrize("read", [IndexFile, read_tool])
@pytest.mark.parametrize(
    ("create", "cause"),
    [
        (lambda path: None, "no longer exists"),
        (os.mkdir, "not a regular file"),
        (lambda path: os.mkfifo(path), "not a regular file"),
        (lambda path: os.symlink(path, path), "cannot be read"),
    ],
)
def test_what_is_not_a_file_is_refused(tmp_path, read, create, cause):
    create(tmp_path / "i")
    with pytest.raises(UnreadableIndexError, match=cause):
        read(str(tmp_path / "i"))


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MAX_INDEX_BYTES", "it is larger than"),
        ("MAX_DOCUMENT_BYTES", "a document larger than"),
        ("MAX_DOCUMENTS", "more than 3 documents"),
        ("MAX_DOCUMENT_FIELDS", "more than 3 fields"),
    ],
)
def test_limits_refuse_an_index_that_passes_them(make_index, monkeypatch, limit, cause):
    monkeypatch.setattr(reader, limit, 3)
    with pytest.raises(UnreadableIndexError, match=cause):
        make_index(*[encode_document("a", [([0, 0, 1], "s", True)] * 3)] * 4).validate()


def test_only_validation_sees_damage_inside_a_document(make_index):
    index = make_index(encode_field(2, encode_field(1, "a.py") + encode_field(2, b"\x0a\x7f")))
    assert "a.py" in index.documents
    with pytest.raises(UnreadableIndexError, match="damaged document"):
        index.validate()


def test_the_tool_is_read_without_the_rest(tmp_path):
    (tmp_path / "i").write_bytes(METADATA + DOCUMENT[:-1])
    assert read_tool(str(tmp_path / "i")) == ("stand-in", "1.0")


@pytest.mark.parametrize("change", ["truncate", "replace", "delete"])
def test_a_file_that_changed_since_the_scan_is_not_read(make_index, tmp_path, change):
    index = make_index(DOCUMENT)
    if change == "truncate":
        os.truncate(index.path, len(METADATA))
    elif change == "replace":
        (tmp_path / "new").write_bytes(METADATA + DOCUMENT.replace(b"a.py", b"b.py"))
        os.replace(tmp_path / "new", index.path)
    else:
        os.remove(index.path)
    with pytest.raises(UnreadableIndexError):
        index.validate()


def test_threads_share_an_index_and_leave_nothing_open(make_index):
    index = make_index(*(encode_document(str(n), text=str(n) * 500) for n in range(200)))
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda name: next(index.decode(name)).text, index.documents))
    assert texts == [str(n).encode() * 500 for n in range(200)]
    assert index.path not in [file.path for file in psutil.Process().open_files()]


def test_memory_does_not_grow_with_the_index(tmp_path):
    size = 25_000_000
    with open(tmp_path / "i", "wb") as file:
        file.write(METADATA)
        for number in range(100):
            head = encode_field(1, f"{number}.py") + b"\x2a" + encode_varint(size)
            file.write(b"\x12" + encode_varint(len(head) + size) + head)
            file.seek(size, os.SEEK_CUR)
        file.truncate()
    tracemalloc.start()
    count = len(IndexFile(str(tmp_path / "i")).documents)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    os.remove(tmp_path / "i")
    assert count == 100
    assert peak < 1_000_000


def test_listing_documents_does_not_load_protobuf(samples):
    code = (
        "import sys; from scip_fresh.scip.reader import IndexFile; "
        "IndexFile(sys.argv[1]); print('google.protobuf' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code, samples["rust"][0].path])
    assert output.strip() == b"False"
