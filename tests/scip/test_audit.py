"""The audit catches changed files, and never alarms on one that is as it was indexed."""

import codecs

import pytest

from scip_fresh.files.lfs import pointer_to
from scip_fresh.scip.audit.fit import fits, mismatches
from scip_fresh.scip.reader import IndexFile
from tests.scip import odd_sources
from tests.support.indexes import encode_document, encode_field

LANGUAGES = ["python", "typescript", "rust"]
CART = {
    "go": "cart/cart.go",
    "python": "shop/cart.py",
    "typescript": "src/cart.ts",
    "rust": "src/cart.rs",
}


def respellings(content):
    bare = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return [
        bom + text
        for bom in (b"", codecs.BOM_UTF8)
        for text in (bare, bare.replace(b"\n", b"\r\n"))
    ]


@pytest.mark.parametrize("language", [*LANGUAGES, "go", "php", "dotnet/Lib"])
def test_unchanged_files_fit_with_any_line_ending_and_bom(samples, language):
    index, files = samples[language]
    for name, content in files.items():
        assert all(fits(index, name, each) for each in respellings(content)), name


@pytest.mark.parametrize("language", [*LANGUAGES, "go", "java"])
def test_odd_sources_fit(language):
    index, files = IndexFile(str(odd_sources.index_path(language))), odd_sources.project(language)
    assert len(index.documents) > 10
    assert [name for name in index.documents if not fits(index, name, files[name])] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("layout", ["bom", "astral", "crlf", "cr", "separators", "form_feed"])
def test_odd_layouts_are_still_audited(language, layout):
    index, files = IndexFile(str(odd_sources.index_path(language))), odd_sources.project(language)
    [name] = [name for name in index.documents if name.startswith(f"src/{layout}.")]
    assert all(fits(index, name, each) for each in respellings(files[name]))
    assert not fits(index, name, files[name].replace(b" f(", b" g("))


@pytest.mark.parametrize("language", ["go", "java"])
@pytest.mark.parametrize("layout", ["crlf", "tabs", "separators", "padded"])
def test_go_and_java_are_audited_in_odd_layouts(language, layout):
    index, files = IndexFile(str(odd_sources.index_path(language))), odd_sources.project(language)
    name = f"src/{layout}.{language}"
    assert all(fits(index, name, each) for each in respellings(files[name]))
    assert not fits(index, name, files[name].replace(b" f(", b" g("))
    assert not fits(index, name, b"\n" + files[name])


def test_a_java_method_after_the_last_indexed_name_is_caught():
    index, files = IndexFile(str(odd_sources.index_path("java"))), odd_sources.project("java")
    start = files["src/unended.java"].removesuffix(b"}")
    assert not fits(index, "src/unended.java", start + b"  public void more() {}\n}")
    assert fits(index, "src/unended.java", start + b"  /*\n  public void more() {}\n*/\n}")


@pytest.mark.parametrize(
    ("language", "old", "new", "rule"),
    [
        ("python", "def total", "def count", "another name"),
        ("python", "append(price)", "append(other)", "another name"),
        ("python", "= sum(", "=  sum(", "not a name"),
        ("python", "return result", "return result + 1", "end of a definition"),
        (
            "python",
            "return result",
            "return result\ndef more(): ...",
            "declaration not in the index",
        ),
        ("python", "return result", "return result\nimport os", "declaration not in the index"),
        ("python", "price: int) -> None", "price: int) -> bool", "signature"),
        ("typescript", "interface Item", "interface Unit", "another name"),
        ("typescript", "let sum", "let all", "another name"),
        ("typescript", "return sum;", "return sums;", "not a name"),
        ("typescript", "sum;\n  }\n}\n", "sum;\n  }\n}\n// more\n", "file length"),
        ("typescript", "string) {}", "string) { work() }", "end of a definition"),
        ("rust", "fn total", "fn count", "another name"),
        ("rust", "price: u32", "value: u32", "another name"),
        ("rust", "sum()\n    }\n}\n", "sum()\n    }\n}\nfn more() {}\n", "file length"),
        ("rust", "Vec<u32>", "Vec<usize>", "end of a definition"),
        ("rust", "pub fn add", "    fn add", "start of a definition"),
        ("go", "func Total", "func Count", "another name"),
        ("go", "a + b", "b + a", "another name"),
        ("go", "a + b }", "a + b + 1 }", "end of a definition"),
        ("go", "a + b }", "a + b }\nfunc More() {}", "declaration not in the index"),
    ],
)
def test_edits_are_caught(samples, language, old, new, rule):
    index, files = samples[language]
    content = files[CART[language]].replace(old.encode(), new.encode())
    assert not fits(index, CART[language], content)
    assert rule in dict(mismatches(next(index.decode(CART[language])), CART[language], content))


def test_a_reworded_docstring_is_caught(make_index):
    symbol = "scip-python python p 0 a/f()."
    about = encode_field(1, symbol) + encode_field(3, "signature") + encode_field(3, "Adds tea.")
    document = encode_document("a", [([0, 4, 5], symbol, True, [0, 0, 2, 8])])
    described = encode_field(2, document[2:] + encode_field(3, about))
    index = make_index(described, tool="scip-python")
    assert fits(index, "a", b'def f():\n    """Adds tea."""\n    pass\n')
    assert not fits(index, "a", b'def f():\n    """Adds milk."""\n    pass\n')


@pytest.mark.parametrize("tail", ['"""\ndef quoted(): ...\n"""\n', "# def note(): ...\n"])
def test_a_declaration_in_a_string_or_comment_proves_nothing(samples, tail):
    index, files = samples["python"]
    assert fits(index, "shop/cart.py", files["shop/cart.py"] + tail.encode())


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize(("encoding", "length"), [(1, 7), (2, 4), (3, 3), (0, 7)])
def test_an_unknown_indexer_is_held_to_the_file_s_bounds(make_index, typed, encoding, length):
    def fits_with(span):
        document = encode_document("a", [(span, "x . . . b.", True)], "", encoding, typed)
        return fits(make_index(document), "a", "\né🚀a".encode())

    assert fits_with([1, length - 1, length])
    assert fits_with([0, 0, 1, length])
    assert fits_with([0, 0, 2, 0])
    assert not fits_with([1, length, length + 1])
    assert not fits_with([0, 0, 1, length + 1])
    assert not fits_with([2, 0, 1])


@pytest.mark.parametrize("content", [b"caf\xe9", "a".encode("utf-16"), b"a\rb", "\x85".encode()])
def test_text_that_indexers_read_differently_proves_nothing(make_index, content):
    assert fits(make_index(encode_document("a", [([9, 0, 9], "s", True)])), "a", content)


@pytest.mark.parametrize("span", [[], [1, 2], [-1, 0, 5], [9, 5, 2], [9, 0, 8, 0], [9] * 5])
def test_a_malformed_range_proves_nothing(make_index, span):
    assert fits(make_index(encode_document("a", [(span, "s", True)])), "a", b"")


def test_the_typed_range_wins(make_index):
    occurrence = encode_field(1, bytes([50, 0, 1])) + encode_field(8, encode_field(3, 2))
    index = make_index(encode_field(2, encode_field(1, "a") + encode_field(2, occurrence)))
    assert fits(index, "a", b"ab")
    assert not fits(index, "a", b"")


def test_embedded_text_is_compared(make_index):
    index = make_index(encode_document("a", text="one\r\ntwo\r\n"))
    assert all(fits(index, "a", each) for each in respellings(b"one\ntwo\n"))
    assert not fits(index, "a", b"one\ntwo \n")


def test_every_copy_of_a_document_must_fit(make_index):
    first = encode_document("../b/a", [([0, 0, 1], "s", True)])
    index = make_index(first, encode_document("..\\b\\a", [([1, 0, 1], "s", False)]))
    assert fits(index, "../b/a", b"s\ns")
    assert not fits(index, "../b/a", b"s")


@pytest.mark.parametrize(
    ("tool", "path", "content"),
    [
        ("scip-dotnet", "A.cs", "#line 200\nclass A {}\n"),
        ("scip-dotnet", "A.cs", '  #line (200, 1) - (200, 9) "A.razor"\nclass A {}\n'),
        ("scip-dotnet", "A.vb", '#ExternalSource("a.aspx", 200)\nClass A\n'),
        ("scip-clang", "a.c", '# 200 "a.c"\nint a;\n'),
        ("scip-clang", "grammar.y", "%%\n"),
        ("scip-go", "a.go", "package a\n//line a.y:200\nvar A int\n"),
    ],
)
def test_positions_that_a_line_directive_moved_prove_nothing(make_index, tool, path, content):
    index = make_index(encode_document(path, [([199, 6, 7], "x . . . A#", True)]), tool=tool)
    assert fits(index, path, content.encode())


def test_a_comment_about_lines_is_no_directive(make_index):
    index = make_index(encode_document("a.rb", [([199, 6, 7], "x . . . A#", True)]))
    assert not fits(index, "a.rb", b"# line up the columns\nclass A; end\n")


@pytest.mark.parametrize("tool", ["scip-java", "scip-kotlin"])
def test_a_range_may_run_on_past_its_line(make_index, tool):
    index = make_index(encode_document("A.kt", [([1, 2, 30], "x . . . A#b.", True)]), tool=tool)
    assert fits(index, "A.kt", b"class A {\n  companion object {\n    val b = 1\n  }\n}\n")
    assert not fits(index, "A.kt", b"class A")


def test_an_lfs_pointer_proves_nothing(samples):
    index, files = samples["python"]
    assert fits(index, "shop/cart.py", pointer_to(files["shop/cart.py"]))
