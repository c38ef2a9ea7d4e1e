"""The finder marks the references whose definition moved, and no others."""

import codecs
import re

import pytest

from scip_fresh.scip.jumps.cache import Cache
from scip_fresh.scip.jumps.references import Misleading, ReferenceFinder
from scip_fresh.scip.reader import IndexFile
from tests.scip import odd_sources
from tests.support.indexes import encode_document

PREFIX = "stand-in . . . "
MAIN = {"python": "shop/main.py", "typescript": "src/main.ts", "rust": "src/lib.rs"}
MARK = re.compile(r"«([=>])(\S+) (.*?)»")


def find(index, files, document, edits, limit=None):
    now = files | edits
    changed = dict.fromkeys(edits, "edited")
    return ReferenceFinder(index).misleading(document, now[document], changed, now.get, limit)


def marked(path, text, encoding=2, typed=False):
    """Encodes text in which `«=symbol word»` is a definition and `«>symbol word»` a reference."""
    codec, unit = {1: ("utf-8", 1), 2: ("utf-16-le", 2), 3: ("utf-32-le", 4)}[encoding]
    occurrences = []
    for number, line in enumerate(text.split("\n")):
        for mark in MARK.finditer(line):
            start = len(MARK.sub(r"\3", line[: mark.start()]).encode(codec)) // unit
            span = [number, start, start + len(mark[3].encode(codec)) // unit]
            symbol = f"local {mark[2]}" if mark[2].isdigit() else PREFIX + mark[2]
            occurrences.append((span, symbol, mark[1] == "="))
    return encode_document(path, occurrences, "", encoding, typed), MARK.sub(r"\3", text).encode()


@pytest.fixture
def hints(make_index):
    """Returns the line and name of each hint in `use`, after the edits."""

    def run(texts, **edits):
        pieces = {path: marked(path, text) for path, text in texts.items()}
        index = make_index(*(document for document, _ in pieces.values()))
        files = {path: content for path, (_, content) in pieces.items()}
        edits = {path: text and text.encode() for path, text in edits.items()}
        return [(each.line, each.name) for each in find(index, files, "use", edits)]

    return run


def test_a_go_package_does_not_move_with_its_clause(samples):
    index, files = samples["go"]
    edits = {name: b"// A header.\n" + text for name, text in files.items() if name != "main.go"}
    symbols = [hint.symbol for hint in find(index, files, "main.go", edits)]
    assert symbols and not any(symbol.endswith("/") for symbol in symbols)


@pytest.mark.parametrize("language", MAIN)
def test_only_definitions_that_moved_count(samples, language):
    index, files = samples[language]
    [cart] = [name for name in files if "cart" in name]
    edited = re.sub(rb"\n(?=.*total\()", b"\n\n", files[cart])
    [hint] = find(index, files, MAIN[language], {cart: edited})
    text = files[MAIN[language]].decode().splitlines()[hint.line][hint.start : hint.end]
    assert (hint.name, text, hint.target, hint.gone) == ("total", "total", cart, False)
    assert b"total(" in files[cart].splitlines()[hint.target_line]


@pytest.mark.parametrize(
    ("language", "module"), [("python", "shop.crlf"), ("typescript", '"./crlf"'), ("rust", "crlf")]
)
def test_a_module_misleads_only_once_its_file_is_gone(samples, language, module):
    index, files = samples[language]
    [crlf] = [name for name in files if "crlf" in name]
    moved = find(index, files, MAIN[language], {crlf: b"\n" + files[crlf]})
    gone = find(index, files, MAIN[language], {crlf: None})
    assert {(each.name, each.gone) for each in moved} == {("double", False)}
    assert {(each.name, each.gone) for each in gone} == {("double", True), (module, True)}


@pytest.mark.parametrize("language", MAIN)
def test_an_edit_that_moves_nothing_marks_nothing(language):
    index, files = IndexFile(str(odd_sources.index_path(language))), odd_sources.project(language)
    buffers = {name: files[name].removeprefix(codecs.BOM_UTF8) for name in index.documents}
    for edits in (files, buffers):
        assert [hint for name in index.documents for hint in find(index, files, name, edits)] == []


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize("encoding", [1, 2, 3])
@pytest.mark.parametrize("bom", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_columns_are_code_points(make_index, typed, encoding, bom, newline):
    use, content = marked("use", "é🚀 «>`größe`. größe»\n🚀 «>`größe`. größe»", encoding, typed)
    library, defining = marked("..\\lib", "\n🚀 «=`größe`. größe»", encoding, typed)
    index, files = make_index(use, library), {"use": bom + content.replace(b"\n", newline)}
    assert find(index, files, "use", {"../lib": bom + defining.replace(b"\n", newline)}) == []
    assert find(index, files, "use", {"../lib": b"\n" + defining}) == [
        Misleading(line, start, start + 5, PREFIX + "`größe`.", "größe", "../lib", 1, False)
        for line, start in [(0, 3), (1, 2)]
    ]


def test_lines_are_the_editor_s(make_index):
    use, _ = marked("use", "/*\n*/ «>a. a»")
    index = make_index(use, marked("lib", "«=a. a»")[0], tool="scip-typescript")
    [hint] = find(index, {"use": "/*\u2028*/ a".encode()}, "use", {"lib": None})
    assert (hint.line, hint.start) == (0, 6)


def test_one_overload_in_place_is_enough(hints):
    texts = {"use": "«>f(). f»()", "lib": "fn «=f(). f»(a)\nfn «=f(). f»(b)"}
    assert hints(texts, lib="fn f(a)\n\nfn f(b)") == []
    assert hints(texts, lib="\n\nfn f(a)\nfn f(b)") == [(0, "f")]


def test_a_definition_in_the_file_itself_wins(hints):
    assert hints({"use": "«=f(). f»\n«>f(). f»", "lib": "«=f(). f»"}, lib=None) == []


def test_locals_belong_to_their_document(hints):
    texts = {"use": "let «=0 x» = 1\n«>a. a»(«>0 x»)", "lib": "let «=0 x»"}
    assert hints(texts, lib=None) == []
    assert hints(texts, use="let   x = 1\na(x)") == [(1, "x")]


def test_an_alias_is_named_as_written(hints):
    texts = {"use": "use «>long. long» as «>long. ab»\n«>long. ab»", "lib": "«=long. long»"}
    expected = [(0, "long"), (0, "ab"), (1, "ab")]
    assert hints(texts, lib="\nlong") == expected
    assert hints(texts, lib="\nlong", use="use long as ab\nab // more") == expected


CLASSES = {
    "use": "«>A#run(). run»\n«>B#run(). run»",
    "lib": "class «=A# A»:\n  def «=A#run(). run»():\nclass «=B# B»:\n  def «=B#run(). run»():",
}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("class B:\n  def run():\nclass A:\n  def run():", [0, 1]),
        ("class B:\n  def run():", [0, 1]),
        ("class N:\n  def run():\nclass A:\n  def run():\nclass B:\n  def run():", [0, 1]),
        ("class A(Base):\n  def run():\nclass Renamed:\n  def run():", []),
    ],
)
def test_a_namesake_in_the_same_place_is_not_the_definition(hints, text, lines):
    assert hints(CLASSES, lib=text) == [(line, "run") for line in lines]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("one.run()\ntwo.run(more)", [0, 1]),
        ("one.run()\n\ntwo.run()", [0]),
        ("\none.run()\ntwo.run()", []),
        ("one.running()\ntwo.fly()", []),
        (" one.run()", []),
    ],
)
def test_a_place_that_is_no_longer_the_reference_s_is_not_marked(hints, text, lines):
    use = "«>one. one».«>A#run(). run»()\n«>two. two».«>B#run(). run»()"
    assert hints(CLASSES | {"use": use}, lib=None, use=text) == [(line, "run") for line in lines]


def test_repeated_documents_merge_and_the_limit_holds(make_index):
    first, content = marked("use", "«>a. a» «>a. a» b")
    second, _ = marked("./use", "«>a. a» a «>b. b»")
    index = make_index(first, second, marked("lib", "«=a. a» «=b. b»")[0])
    for limit, starts in [(None, [0, 2, 4]), (2, [0, 2]), (0, [])]:
        found = find(index, {"use": content}, "use", {"lib": None}, limit)
        assert [each.start for each in found] == starts


def test_only_what_is_needed_is_decoded_and_read_and_only_once(make_index, monkeypatch):
    texts = {"use": "«>a. a»", "lib": "«=a. a»", "other": "«=b. b» «>a. a»", "same": "«=c. c»"}
    index = make_index(*(marked(path, text)[0] for path, text in texts.items()))
    decoded, reads, decode = [], [], index.decode
    monkeypatch.setattr(index, "decode", lambda name: decoded.append(name) or decode(name))
    finder = ReferenceFinder(index)

    def count(token, text):
        changed = {"lib": token, "other": "1", "not indexed": "1"}
        return len(finder.misleading("use", b"a", changed, lambda name: reads.append(name) or text))

    assert count("1", b"\na") == 1
    assert "same" not in decoded
    decoded.clear()
    assert (count("1", b"unread"), count("2", b"a")) == (1, 0)
    assert (decoded, reads) == ([], ["lib", "lib"])
    assert finder.misleading("use", b"a", {"other": "1"}, reads.append) == []


def test_the_cache_drops_the_least_recently_used():
    cache = Cache(4, len)
    for key in "abac":
        cache.get(key, lambda: "old")
        cache.get("a", lambda: "o", version=1)
    assert [cache.get("a", lambda: "n", version=1), cache.get("b", lambda: "new")] == ["o", "new"]
