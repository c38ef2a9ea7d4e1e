"""The catalog, and which folders are projects."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from scip_fresh.files.patterns import Patterns
from scip_fresh.indexers.catalog import RECIPES, recipe_named
from scip_fresh.indexers.detection import find_projects, is_marker
from scip_fresh.scip.reader import read_tool

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("package.json a.js", ":typescript"),
        ("package.json a/package.json a/tsconfig.json a/x.ts", ":typescript"),
        ("a/tsconfig.json a/x.ts a-b/package.json a-b/x.js", "a:typescript a-b:typescript"),
        ("Cargo.toml a.rs setup.py package.json a.ts", ":typescript :python :rust"),
        ("z/package.json z/a.ts pyproject.toml a.py", ":python z:typescript"),
        ("package.json pyproject.toml a.py", ":python"),
        ("a/package.json ab/x.js", ""),
        ("package.json node_modules/a/index.js", ""),
        ("tests/fixtures/a/go.mod tests/fixtures/a/a.go", ""),
        ("Examples/Cargo.toml Examples/a.rs vendor/go.mod vendor/a.go", ""),
        (".github/act/package.json .github/act/a.js", ""),
        ("example-app/go.mod example-app/a.go", "example-app:go"),
        ("pom.xml src/com/example/A.java", ":java"),
        ("a/A.csproj a/A.cs", "a:dotnet"),
        ("A.slnx a/A.csproj b/B.csproj a/A.cs b/B.cs", ":dotnet"),
        ("compile_commands.json a.c", ":cpp"),
        ("build/compile_commands.json build/config.h a.c", ":cpp"),
        ("app/out/build/x64/compile_commands.json app/a.c", "app:cpp"),
        ("builder/compile_commands.json builder/a.c", "builder:cpp"),
        ("go.mod a.go sub/go.mod sub/b.go sub/deep/go.mod sub/deep/c.go", ":go sub:go sub/deep:go"),
        ("go.mod sub/go.mod sub/b.go", "sub:go"),
        ("go.mod a.go tools/go.mod _examples/go.mod _examples/b.go", ":go"),
        ("pubspec.yaml pkgs/a/pubspec.yaml pkgs/a/lib/a.dart", "pkgs/a:dart"),
        ("a.gemspec a.rb composer.json a.php pubspec.yaml a.dart", ":ruby :php :dart"),
        ("my-package.json a.js", ""),
        ("", ""),
        ("README.md", ""),
        ("a.py", ":python"),
        ("a.py b.py static/a.js README.md a.txt b.txt c.txt", ":python"),
        ("a.py vendor/a.js vendor/b.js vendor/package.json", ":python"),
        ("tool.py a.c b.c", ""),
        ("tool.py a.swift b.swift", ""),
        ("a.py b.py web/package.json web/a.js", "web:typescript"),
    ],
)
def test_projects_are_found_by_their_markers(files, expected):
    found = find_projects(set(files.split()), {}.get)
    assert [f"{root}:{recipe.language}" for root, recipe in found] == expected.split()


@pytest.mark.parametrize(
    ("outer", "inner", "is_project"),
    [
        ("[workspace]\nmembers = ['*']", "", False),
        ("\ufeff[workspace.package]\r\nexclude = ['crates']", "", False),
        ("[package]", "", True),
        ("[workspace]", "[workspace]", True),
        ("[workspace]", "[package]\nversion.workspace = true\n[lints]\nworkspace = true", False),
        ("[workspace]\nmembers = ['.']\nexclude = ['./crates/']", "", True),
        ("[workspace]\nmembers = ['crates/a']\nexclude = ['crates']", "", False),
        ("[workspace]\nexclude = ['crates/ab']", "", False),
    ],
)
def test_a_crate_outside_the_workspace_is_a_project(outer, inner, is_project):
    files = {"Cargo.toml": outer, "lib.rs": "", "crates/a/Cargo.toml": inner, "crates/a/lib.rs": ""}
    found = find_projects(files, lambda path: files.get(path, "").encode())
    assert [project.root for project in found] == ["", "crates/a"][: 1 + is_project]


def test_a_small_project_among_large_ones_is_found():
    files = [f"p{n:02}/m{i}.py" for n in range(50) for i in range(1 if n % 7 else 200)]
    files += [f"p{n:02}/pyproject.toml" for n in range(51)]
    assert [project.root for project in find_projects(files, {}.get)] == [
        f"p{n:02}" for n in range(50)
    ]


def test_markers_are_told_from_other_files():
    paths = ["a/go.mod", "B.sln", "sln", "a/cargo.mod", "a.py"]
    assert list(filter(is_marker, paths)) == ["a/go.mod", "B.sln"]


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.name)
def test_each_recipe_is_whole(recipe):
    assert recipe_named(recipe.name) is recipe
    assert all(re.fullmatch(r"\*\.\w+", pattern) for pattern in recipe.sources)
    inputs = Patterns(recipe.sources + recipe.config)
    assert all(inputs.matches(marker.replace("*", "a")) for marker in recipe.markers)
    assert ("{output}" in " ".join(recipe.command)) != bool(recipe.writes)
    assert f"`{recipe.name}`" in (CHECKOUT / "docs/indexers.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("language", ["typescript", "python", "rust", "go", "php"])
def test_an_index_picks_its_recipe(language):
    tool = read_tool(str(CHECKOUT / "tests/samples" / language / "index.scip"))
    assert recipe_named(tool.name).language == language


def test_an_unknown_tool_has_no_recipe():
    assert recipe_named("ctags") is None


def test_finding_projects_imports_nothing_slow():
    script = """
import sys
from scip_fresh.files.patterns import Patterns
from scip_fresh.indexers import catalog, detection
files = ["package.json", "a.ts", "Cargo.toml", "a/Cargo.toml"]
detection.find_projects(files, lambda path: b"[workspace]")
[Patterns(r.sources + r.config + r.exclude) for r in catalog.RECIPES]
print(*{"pydantic", "dataclasses", "tomllib", "pathspec"} & set(sys.modules), end="")
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == ""
