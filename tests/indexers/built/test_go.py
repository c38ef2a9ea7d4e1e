"""The real scip-go, on modules that use each other and a download."""

import subprocess

import pytest

from tests.indexers.built.built import Built

PROGRAMS = ("go", "scip-go")
MAIN = """package main

import (
	"github.com/google/uuid"
	"shop.invalid/app/cart"
	"shop.invalid/lib/tax"
)

func main() { println(cart.Total(), tax.Rate.Percent, uuid.NewString()) }
"""
MODULE = """module shop.invalid/app
go 1.23
require (
	github.com/google/uuid v1.6.0
	shop.invalid/lib v0.0.0
)
replace shop.invalid/lib => ../lib
"""
FILES = {
    ".gitignore": "gen/\n*_gen.go\n",
    "README.md": "A shop.\n",
    "app/go.mod": MODULE,
    "app/main.go": MAIN,
    "app/cart/cart.go": "package cart\n\nfunc Total() int { return 1 }\n",
    "app/cart/cart_test.go": 'package cart\nimport "testing"\nfunc Test(*testing.T) { Total() }\n',
    "app/cart/cart_plan9.go": "package cart\n\nfunc Elsewhere() {}\n",
    "app/tools/go.mod": "module shop.invalid/tools\ngo 1.23\n",
    "app/tools/tool.go": "package tools\n\nfunc Tool() {}\n",
    "lib/go.mod": "module shop.invalid/lib\ngo 1.23\n",
    "lib/tax/tax.go": 'package tax\nimport "shop.invalid/lib/rate"\nvar Rate rate.R\n',
    "lib/rate/rate.go": "package rate\n\ntype R struct{ Percent int }\n",
    "lib/unused/unused.go": "package unused\n",
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    repo = Built.create(tmp_path_factory.mktemp("go"), FILES, commit=False)
    subprocess.run(["go", "mod", "tidy"], cwd=repo / "app", check=True)
    repo.commit()
    return repo.build()


@pytest.fixture
def repo(indexed, tmp_path):
    return indexed.copy(tmp_path / "repo")


def test_the_index_is_connected_and_says_what_it_leaves_out(indexed):
    assert indexed.outcome() == "fresh"
    assert "uuid v1.6.0" in indexed.symbols_in("main.go")
    assert "R#Percent." in indexed.symbols_in("main.go")
    assert indexed.gaps() == {"not_built": ["app/cart/cart_plan9.go"]}


def test_whatever_leaves_it_fresh_leaves_a_rebuild_the_same(repo):
    expected = {"README.md", "app/tools/go.mod", "app/tools/tool.go", "lib/unused/unused.go"}
    assert repo.harmless_files() == expected


def test_a_clone_adopts_it_and_marks_a_moved_definition(indexed, tmp_path):
    clone = indexed.adopted_by_a_clone(tmp_path / "clone")
    assert clone.gaps() == {"not_built": ["app/cart/cart_plan9.go"]}
    clone.prepend("lib/rate/rate.go", "\n")
    assert clone.outcome() == "digest_mismatch"
    assert clone.misleads_after_moving("app/cart/cart.go", "app/main.go")


def test_a_nested_module_gets_an_index_until_it_joins_the_outer_one(repo):
    repo.reindex("app/tools")
    assert set(repo.report(0)["details"]) == {repo.index, "app/tools/index.scip"}
    (repo / "app/tools/go.mod").unlink()
    assert [change["path"] for change in repo.details()["changes"]] == ["app/tools/tool.go"]


@pytest.mark.parametrize("path", ["app/gen/api/api.go", "app/cart/a_gen.go", "lib/tax/a_gen.go"])
def test_a_generated_file_makes_it_stale(repo, path):
    repo.write("app/api.go", 'package main\nimport _ "shop.invalid/app/gen/api"\n')
    assert repo.build().outcome() == "fresh"
    repo.write(path, f"package {path.split('/')[-2]}\n")
    assert repo.outcome() != "fresh"


def test_a_module_of_the_same_go_work_is_an_input_once_it_is_imported(repo):
    repo.write("go.work", "go 1.23\nuse (\n./app\n./app/tools\n)\n")
    repo.write("app/use.go", 'package main\nimport "shop.invalid/tools"\nvar _ = tools.Tool\n')
    assert repo.build().outcome() == "fresh"
    repo.write("app/tools/tool.go", "package tools\n")
    assert repo.outcome() == "digest_mismatch"


def test_a_file_that_cannot_be_parsed_makes_it_incomplete(repo):
    repo.write("app/cart/draft.go", "func Draft() {}\n")
    repo.run("reindex", "app")
    assert repo.outcome() == "coverage_gap"
    assert repo.gaps()["skipped"] == ["app/cart/draft.go"]


def test_a_dependency_that_cannot_be_fetched_is_named_until_it_is(repo, tmp_path):
    cache = {"GOMODCACHE": str(tmp_path / "modules"), "GOFLAGS": "-modcacherw"}
    repo.env = cache | {"GOPROXY": "off"}
    assert repo.build("--force").outcome() == "fresh"
    assert "dependencies_missing" in repo.gaps()
    settings = (f"{name}={value}" for name, value in cache.items())
    subprocess.run(["env", *settings, "go", "mod", "download"], cwd=repo / "app", check=True)
    assert repo.outcome() == "digest_mismatch"
