"""Whatever the bytes, reading ends in an answer or an `UnreadableIndexError`."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scip_fresh.scip.audit.fit import fits
from scip_fresh.scip.jumps.references import ReferenceFinder
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError, read_tool
from scip_fresh.scip.source import decode
from tests.support.indexes import encode_document, encode_metadata

TOOLS = ["scip-python", "scip-typescript", "rust-analyzer", "stand-in"]
quick = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def pieces(*parts):
    return st.lists(st.sampled_from(parts), max_size=14).map("".join)


contents = st.binary(max_size=20) | pieces(
    *"ab (\n\r\"'#\\:é🚀\ufeff\u2028", "\r\n", "def ", "class ", '"""', "import "
).map(str.encode)
symbols = st.sampled_from(
    ["", "local 0", "s . . . a/", "s . . . a.", "s . . . b#a().(a)"]
) | pieces(*"a0`/#.:![]() \udcff", "s . . . ", "<constructor>")
numbers = st.integers(0, 3) | st.sampled_from([-1, 2**31 - 1])
spans = st.lists(numbers, min_size=3, max_size=4)
occurrences = st.lists(st.tuples(spans, symbols, st.booleans(), spans), max_size=8)
documents = st.builds(
    encode_document, st.sampled_from("xy"), occurrences, st.just(""), numbers, st.booleans()
)
splices = st.lists(st.tuples(st.integers(0, 8000), st.integers(0, 3), st.binary(max_size=3)))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "index.scip"


def splice(content, changes):
    for at, removed, inserted in changes:
        at %= len(content) + 1
        content = content[:at] + inserted + content[at + removed :]
    return content


def exercise(index, read):
    """Runs everything on an index, and checks that each hint points at the name that it gives."""
    index.validate()
    finder, changed = ReferenceFinder(index), dict.fromkeys(index.documents, "1")
    for name in index.documents:
        content = read(name) or b""
        assert fits(index, name, content) in (True, False)
        lines = decode(content)[0].replace("\r", "\n").split("\n")
        for edited in (changed, {each: "1" for each in changed if each != name}):
            found = finder.misleading(name, content, edited, read)
            assert found == sorted(found)
            assert all(lines[each.line][each.start : each.end] == each.name for each in found)


@quick
@given(head=st.sampled_from([b"", encode_metadata()]), tail=st.binary(max_size=60))
def test_any_bytes_are_read_or_refused_cleanly(path, head, tail):
    path.write_bytes(head + tail)
    with suppress(UnreadableIndexError):
        index = IndexFile(str(path))
        assert index.tool == read_tool(str(path))
        exercise(index, lambda name: b"a")


@quick
@given(language=st.sampled_from(["python", "typescript", "rust"]), damage=splices, edits=splices)
def test_damaged_real_indexes_and_sources_raise_nothing_unexpected(
    samples, path, language, damage, edits
):
    index, files = samples[language]
    edited = {name: splice(content, edits) for name, content in files.items()}
    exercise(index, edited.get)
    path.write_bytes(splice(Path(index.path).read_bytes(), damage))
    with suppress(UnreadableIndexError):
        exercise(IndexFile(str(path)), files.get)


@quick
@given(st.sampled_from(TOOLS), st.lists(documents, max_size=3), contents, st.none() | contents)
def test_any_ranges_over_any_text_raise_nothing(path, tool, encoded, first, second):
    path.write_bytes(encode_metadata(tool) + b"".join(encoded))
    exercise(IndexFile(str(path)), {"x": first, "y": second}.get)


# Quadratic work on any of these would run into the test's time limit.
@pytest.mark.timeout(60)
@pytest.mark.parametrize("tool", TOOLS[:2])
@pytest.mark.parametrize("unit", [" ", "\n", "a", "é ", "a(", '"\\', "'''\"", "pub ", "\n a"])
def test_long_repetitive_text_raises_nothing(make_index, tool, unit):
    symbol = "s . . . b#c().(a{})"
    spans = [[n % 2 * n, n, n + 1] for n in range(2000)]
    marks = [(span, symbol.format(span[1] % 700), span[1] < 700, [0, 0, 1, 0]) for span in spans]
    index = make_index(encode_document("x", marks), tool=tool)
    exercise(index, lambda name: (unit * 300_000).encode())
