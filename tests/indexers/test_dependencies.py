"""What projects in the other languages depend on, and manifests that make no sense."""

import os

import pytest

from scip_fresh.indexers.catalog import RECIPES

CARGO_WORKSPACE = """
[workspace.dependencies]
lib = { path = "lib" }
other = { path = "other" }
"""
UV_WORKSPACE = {
    "pyproject.toml": "[tool.uv.sources]\nmy-lib.workspace = true\nother.workspace = true",
    "app/pyproject.toml": "project.dependencies = ['My_Lib>=1']",
    "lib/pyproject.toml": "project.name = 'my.lib'",
    "other/pyproject.toml": "project.name = 'other'",
}
GO_WORKSPACE = {
    "go.work": "use (\n\t./app\n\t./lib // ours\n\t./other\n)",
    "app/go.mod": "module x/app",
    "app/a.go": 'import (\n\tl "x/lib/sub"\n\t"x/others"\n)',
    "lib/go.mod": "module x/lib",
    "other/go.mod": "module x/other",
}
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


@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("python", {"app/pyproject.toml": "tool.uv.sources.a = { path = '../lib' }"}),
        ("python", {"app/pyproject.toml": "tool.poetry.group.x.dependencies.a.path = '../lib'"}),
        ("python", {"app/pyproject.toml": "project.dependencies = ['a[b] @ file:../lib ; c']"}),
        ("python", {"app/pyproject.toml": "project.dependencies = ['a @ {root:uri}/../lib']"}),
        (
            "python",
            {
                "app/pyproject.toml": "[tool.pdm.dev-dependencies]\n"
                "a = ['-e file:///${PROJECT_ROOT}/../lib#egg=a']"
            },
        ),
        ("python", {"app/pyproject.toml": "tool.pyright.extraPaths = ['src', '../lib']"}),
        ("python", {"app/pyrightconfig.json": '{"extraPaths": ["../lib",], // why\n}'}),
        ("python", {"app/Pipfile": "[packages]\na = { path = '../lib' }"}),
        ("python", {"app/requirements.txt": "-e .\n-e ../lib[a] # ours\n# -e ../other\nb>=1"}),
        ("python", {"app/requirements/dev.txt": "../lib"}),
        ("python", UV_WORKSPACE),
        ("rust", {"app/Cargo.toml": "dependencies.a.path = '../lib'"}),
        ("rust", {"app/Cargo.toml": "target.'cfg(unix)'.dev-dependencies.a.path = '../lib'"}),
        ("rust", {"app/Cargo.toml": "patch.crates-io.a.path = '../lib'"}),
        ("rust", {"app/Cargo.toml": "", ".cargo/config.toml": "paths = ['lib']"}),
        ("rust", {"app/src/lib.rs": '#[path = "../../lib/a.rs"]\nmod a;'}),
        (
            "rust",
            {"Cargo.toml": CARGO_WORKSPACE, "app/Cargo.toml": "dependencies.lib.workspace = true"},
        ),
        (
            "rust",
            {
                "app/Cargo.toml": "dependencies.a.path = '../lib'",
                "lib/Cargo.toml": "dev-dependencies.a.path = '../other'",
            },
        ),
        ("go", {"app/go.mod": "replace (\n a v1 => ../lib\n b => c v1\n// d => ../other\n)"}),
        ("go", GO_WORKSPACE),
        ("dotnet", {"app/A.csproj": r'<ProjectReference Include="..\lib\L.csproj" />'}),
        ("dotnet", {"app/A.csproj": r'<Compile Include="..\lib\**\*.cs" />'}),
        ("dotnet", {"app/A.sln": r'Project("{1}") = "L", "..\lib\L.csproj", "{2}"'}),
        ("ruby", {"app/Gemfile": "gem 'a', path: '../lib'\n# gem 'b', path: '../other'"}),
        ("ruby", {"app/Gemfile": "eval_gemfile 'more'", "app/more": "gem 'a', :path => '../lib'"}),
        ("php", {"app/composer.json": {"repositories": [{"type": "path", "url": "../lib"}]}}),
        ("php", COMPOSER_WILDCARD),
        ("dart", {"app/pubspec.yaml": PUBSPEC}),
        ("java", {"app/pom.xml": "<modules><module>../lib</module></modules>"}),
        ("java", {"app/settings.gradle.kts": 'includeBuild("../lib")'}),
        ("java", {"app/settings.gradle": "includeFlat 'lib'"}),
        ("java", {"settings.gradle": "", "app/build.gradle": "api project(':lib')"}),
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
    reach = folder.reach(language)
    assert reach.folders == {"lib"}
    assert not [path for path in reach.files if path.startswith("other/")]


def test_dependencies_are_followed_out_of_the_workspace_and_back(folder):
    folder.write({"app/Cargo.toml": "dependencies.a.path = '../../out'"})
    folder.write({"../out/Cargo.toml": "dependencies.b.path = '../work space/lib'"}, ignored=True)
    assert folder.reach("rust").folders == {"../out", "lib"}


def test_the_whole_disk_is_never_a_dependency(folder):
    folder.write({"app/requirements.txt": "-e /\n-e ../.."})
    assert not folder.reach("python").folders


def test_requirement_includes_are_inputs(folder):
    folder.write({"app/requirements.txt": "-r ../deps/a.txt", "deps/a.txt": "-c b.txt\n-r a.txt"})
    assert folder.reach("python").files >= {"deps/a.txt", "deps/b.txt"}


def test_environments(folder):
    folder.write({"app/env3/pyvenv.cfg": "", "other/.venv/pyvenv.cfg": ""}, ignored=True)
    folder.write({"app/pyrightconfig.json": {"venvPath": "../envs", "venv": "a"}})
    expected = {"app/.venv", "app/venv", "app/env3", ".venv", "venv", "envs/a"}
    assert folder.reach("python").environments == expected
    assert ".venv/pyvenv.cfg" in folder.reach("python").files
    assert not folder.reach("rust").environments


def test_an_editable_install_counts_once_it_is_imported(folder):
    folder.write({"app/a.py": "import os, shop.cart", "lib/src/shop/cart.py": "", "other/o.py": ""})
    paths = f"{folder.path}/lib/src\n{folder.path}/other\nimport site\n"
    folder.write({".venv/lib/python3.11/site-packages/a.pth": paths}, ignored=True)
    assert folder.reach("python").folders == {"lib/src/shop"}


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
    assert path in folder.reach(language).files


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes and links")
def test_pipes_and_loops_of_links_do_not_hang(folder):
    folder.write({"app/requirements.txt": "-r a/requirements.txt\n-r b/requirements.txt\n-r pipe"})
    folder.link("app/a", "app")
    folder.link("app/b", "app")
    os.mkfifo(folder.path / "app/pipe")
    assert "app/pipe" in folder.reach("python").files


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
        reach = folder.reach(recipe.language)
        assert not reach.folders
        assert not [
            path for path in reach.files if "\0" in path or (folder.path / path) == folder.path
        ]
