"""Over random changes to Go modules, whenever `check` says fresh a forced rebuild agrees."""

from tests.indexers.built.built import occurrences_in
from tests.support.differential import hold_fresh_against_rebuilds

PROGRAMS = ("go", "scip-go")
MODULE = "module shop.invalid\ngo 1.23\nrequire lib.invalid v0.0.0\nreplace lib.invalid => ./{}\n"
MAIN = """package main
import ("lib.invalid/tax"; "shop.invalid/gen/api")
var _, _, _ = tax.Rate.Percent, tax.Later, api.Call
"""
# The other modules lie in `examples/`, so that the workspace has one index.
VERSIONS = {
    ".gitignore": ["gen/\n*_gen.go\n"],
    "README.md": ["One", "Two"],
    "go.mod": [MODULE.format("examples/lib"), MODULE.format("examples/fork")],
    "main.go": [MAIN, MAIN + "func more() {}\n"],
    "main_gen.go": [None, "package main\nvar Made int\n"],
    "main_plan9.go": [None, "package main\nvar Elsewhere int\n"],
    "gen/api/api.go": [None, "package api\nvar Call int\n"],
    "sub/sub.go": ["package sub\n", "package sub\nvar More int\n"],
    "examples/lib/go.mod": ["module lib.invalid\ngo 1.23\n"],
    "examples/lib/tax/tax.go": ['package tax\nimport "lib.invalid/rate"\nvar Rate rate.R\n'],
    "examples/lib/tax/tax_gen.go": [None, "package tax\nvar Later int\n"],
    "examples/lib/rate/rate.go": [
        "package rate\ntype R struct{ Percent int }\n",
        "package rate\ntype R struct{ Other int }\n",
        None,
    ],
    "examples/lib/unused/unused.go": ["package unused\n", None],
    "examples/fork/go.mod": ["module lib.invalid\ngo 1.23\n"],
    "examples/fork/tax/tax.go": ["package tax\n", "package tax\nvar Later int\n", None],
}


def test_fresh_means_that_a_rebuild_gives_the_same(tmp_path):
    tally = hold_fresh_against_rebuilds(tmp_path, VERSIONS, 10, read=occurrences_in)
    assert tally["fresh"] and tally["stale"]
