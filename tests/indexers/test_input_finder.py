"""What projects in the other languages depend on, and manifests that make no sense."""

import os

import pytest

from scip_fresh.indexers.catalog import RECIPES

COMPOSER_WILDCARD = {
    "app/composer.json": {
        "repositories": [{"type": "path", "url": "../*"}],
        "require": {"x/lib": "*"},
    },
    "lib/composer.json": {"name": "x/lib"},
    "other/composer.json": {"name": "x/other"},
}
PUBSPEC = """
dependencies:
  path: ^1.8.0
  lib:
    path: ../lib # ours
dev_dependencies:
  path: any
"""
PUB_WORKSPACE = {
    "app/pubspec.yaml": "name: app\nresolution: workspace\ndependencies:\n  ours: ^1.0.0\n",
    "lib/pubspec.yaml": "name: ours\n",
    "other/pubspec.yaml": "name: other\n",
}


def project(items):
    unused = '<!-- <ProjectReference Include="../other/O.csproj" /> -->'
    return f'<Project xmlns="urn:msbuild"><ItemGroup>{unused}{items}</ItemGroup></Project>'


@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("rust", {"app/src/lib.rs": '#[path = "../../lib/a.rs"]\nmod a;'}),
        ("rust", {"app/src/lib.rs": '#[cfg_attr(unix, path = "../../lib/a.rs")]\nmod a;'}),
        ("dotnet", {"app/A.csproj": project(r'<ProjectReference Include="..\lib\L.csproj" />')}),
        ("dotnet", {"app/A.csproj": project(r'<Compile Include="..\lib\**\*.cs" />')}),
        ("dotnet", {"app/A.csproj": project('<Compile Include="../lib/*.cs"/>').encode("utf-16")}),
        ("dotnet", {"app/A.sln": r'Project("{1}") = "L", "..\lib\L.csproj", "{2}"'}),
        ("dotnet", {"app/A.slnx": '<Solution><Project Path="../lib/L.csproj" /></Solution>'}),
        ("ruby", {"app/Gemfile": "gem 'a', path: '../lib'\n# gem 'b', path: '../other'"}),
        ("ruby", {"app/Gemfile": "eval_gemfile 'more'", "app/more": "gem 'a', :path => '../lib'"}),
        ("php", {"app/composer.json": {"repositories": [{"type": "path", "url": "../lib"}]}}),
        ("php", COMPOSER_WILDCARD),
        ("dart", {"app/pubspec.yaml": PUBSPEC}),
        ("dart", PUB_WORKSPACE),
        (
            "cpp",
            {"app/compile_commands.json": [{"directory": ".", "command": "cc -I../lib -I/usr a"}]},
        ),
        (
            "cpp",
            {"app/compile_commands.json": [{"arguments": ["-I", "../lib"], "directory": "."}]},
        ),
    ],
)
def test_the_sibling_that_is_used_is_reached_and_no_other(folder, language, files):
    folder.write(files)
    found = folder.inputs(language)
    assert found.folders == {"lib"}
    assert not [path for path in found.files if path.startswith("other/")]


def test_dependencies_are_followed_out_of_the_workspace_and_back(folder):
    folder.write({"app/Gemfile": "gem 'a', path: '../../out'"})
    folder.write({"../out/Gemfile": "gem 'b', path: '../work space/lib'"}, ignored=True)
    assert folder.inputs("ruby").folders == {"../out", "lib"}


def test_the_whole_disk_is_never_a_dependency(folder):
    folder.write({"app/Gemfile": "gem 'a', path: '/'\ngem 'b', path: '../..'"})
    assert not folder.inputs("ruby").folders


def test_environments_are_found_for_an_untraced_python_index(folder):
    folder.write({"app/env3/pyvenv.cfg": "", "other/.venv/pyvenv.cfg": ""}, ignored=True)
    expected = {"app/.venv", "app/venv", "app/env3", ".venv", "venv"}
    assert folder.inputs("python").environments == expected
    assert ".venv/pyvenv.cfg" in folder.inputs("python").files
    assert not folder.inputs("rust").environments


@pytest.mark.parametrize(
    ("language", "path"),
    [
        ("rust", "Cargo.lock"),
        ("php", "app/vendor/composer/installed.json"),
        ("dart", "app/.dart_tool/package_config.json"),
        ("cpp", "app/build/compile_commands.json"),
        ("ruby", "app/sorbet/config"),
    ],
)
def test_files_that_git_often_ignores_are_inputs(folder, language, path):
    assert path in folder.inputs(language).files


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes and links")
def test_pipes_and_loops_of_links_do_not_hang(folder):
    folder.write(
        {"app/Gemfile": "eval_gemfile 'a/Gemfile'\neval_gemfile 'b/Gemfile'\neval_gemfile 'pipe'"}
    )
    folder.link("app/a", "app")
    folder.link("app/b", "app")
    os.mkfifo(folder.path / "app/pipe")
    assert "app/pipe" in folder.inputs("ruby").files


@pytest.mark.parametrize(
    "content",
    [
        b"\xff\xfe\x00",
        "[" * 100_000,
        "a = " + "[" * 10_000,
        "/* " * 100_000,
        "null",
        {"extends": [1, ".", "\0", "\ud800", "a" * 5000], "references": [{"path": "\0"}]},
        {"dependencies": {"\0": "1", "a": 2, "b": "file:\ud800"}, "compilerOptions": {"paths": 1}},
        {"repositories": [3, {"type": "path", "url": ["\0*", 4]}], "require": [5]},
        "dependencies = 1\ntarget = { a = 2 }\nworkspace = 3\ntool = { uv = { sources = [4] } }",
        "-r \0\n-e \0\n=> .\0\npath: '\0'\n<module>\0</module><relativePath>\0<",
    ],
    ids=range(10),
)
def test_nonsense_in_every_manifest_reaches_nothing_outside(folder, content):
    for recipe in RECIPES:
        folder.write({f"app/{marker.replace('*', 'a')}": content for marker in recipe.markers})
    for recipe in RECIPES:
        found = folder.inputs(recipe.language)
        assert not found.folders
        assert not [
            path for path in found.files if "\0" in path or (folder.path / path) == folder.path
        ]
