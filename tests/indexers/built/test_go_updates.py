"""An edit inside a Go function redoes its package alone, with the result of a full run."""

import pytest

from scip_fresh.scip.reader import IndexFile
from tests.indexers.built.built import Built

PROGRAMS = ("go", "scip-go")
CART = """package cart

import "shop.invalid/rate"

type Cart struct{}
type Same rate.Low

// Total adds up.
func (Cart) Total() int {
	return 1
}
"""
FILES = {
    "app/go.mod": "module shop.invalid\ngo 1.23\n",
    "app/main.go": 'package main\nimport "shop.invalid/cart"\nvar _ = cart.Same{}.Percent\n',
    "app/cart/cart.go": CART,
    "app/cart/other.go": "package cart\n\nfunc Other() {}\n",
    "app/bill/bill.go": "package bill\n\ntype Totaller interface{ Total() int }\n",
    "app/rate/rate.go": """package rate

type Low struct{ Percent int }
type High struct{ Percent int }
type Table struct{ Inner struct{ Deep int } }
""",
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    return Built.create(tmp_path_factory.mktemp("go"), FILES).build()


def described(repo):
    """Returns all that is said of each symbol, down to the interfaces that it implements."""
    index = IndexFile(str(repo / repo.index))
    return {
        (name, symbol.SerializeToString())
        for name in index.documents
        for document in index.decode(name)
        for symbol in document._message.symbols
    }


def test_an_edit_inside_a_function_gives_what_a_full_run_does(indexed, tmp_path):
    repo = indexed.copy(tmp_path / "repo")
    edited = CART.replace("return 1", "var t rate.Table\n\treturn t.Inner.Deep")
    repo.write("app/cart/cart.go", "// Package cart adds.\n" + edited.replace("adds up", "sums"))
    assert "Updated 2 of 5 documents" in repo.reindex().stderr
    details = repo.details()
    assert (details["state"], details["built"], details["adopted"]) == ("fresh", "updated", False)
    updated = repo.occurrences(), described(repo)
    assert "Deep." in repo.symbols_in("cart/cart.go")
    assert any(b"Totaller" in symbol for name, symbol in updated[1] if name == "cart/cart.go")
    repo.build("--force")
    assert updated == (repo.occurrences(), described(repo))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Total() int", "Total() int64"),
        ("rate.Low", "rate.High"),
        ("// Total adds up.", "// Deprecated: count instead."),
        ("type Cart", "func Added() {}\ntype Cart"),
        ("package cart", "//go:build never\n\npackage cart"),
    ],
)
def test_an_edit_that_other_packages_can_see_takes_a_full_run(indexed, tmp_path, old, new):
    repo = indexed.copy(tmp_path / "repo")
    repo.write("app/cart/cart.go", CART.replace(old, new))
    details = repo.build().details()
    assert (details["state"], details["built"]) == ("fresh", "full")
