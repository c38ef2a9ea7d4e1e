"""Which program a plan runs, and what it says when there is none."""

import os

import pytest

from scip_fresh.indexers.catalog import RECIPES
from scip_fresh.indexers.launch import plan_command
from scip_fresh.model.errors import BuildError

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")


@pytest.fixture(autouse=True)
def own_path(folder, monkeypatch):
    monkeypatch.setenv("PATH", f"{folder.path}/bin:{folder.path}/later")
    monkeypatch.setenv("PUB_CACHE", str(folder.path / "pub"))


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.name)
def test_a_missing_indexer_gets_its_install_command(folder, recipe):
    folder.program("bin/node")
    with pytest.raises(BuildError) as raised:
        folder.plan(recipe.language)
    assert recipe.install in str(raised.value)


def test_without_node_it_says_to_install_node(folder):
    folder.program("bin/scip-python")
    with pytest.raises(BuildError, match=r"Install Node\.js"):
        folder.plan("python")


def test_the_nearest_copy_wins_and_npx_comes_last(folder):
    folder.program("bin/node")
    npx = folder.program("bin/npx")
    launch = folder.plan("typescript", "app")
    assert launch.argv[:4] == [npx, "--yes", "--package", "@sourcegraph/scip-typescript@0.4.0"]
    assert launch.fallback().argv[:4] == [
        npx,
        "--yes",
        "@sourcegraph/scip-typescript@0.4.0",
        "index",
    ]
    assert launch.identity == ()
    assert "npx" in launch.notices[0]
    for place in ("bin", "node_modules/.bin", "app/node_modules/.bin"):
        program = folder.program(f"{place}/scip-typescript")
        launch = folder.plan("typescript", "app")
        assert (launch.argv[0], launch.identity) == (program, (program,))


@pytest.mark.parametrize("link", ["bin", "node_modules/.bin"])
def test_a_packages_manifest_is_part_of_its_identity(folder, link):
    package = "node_modules/@sourcegraph/scip-typescript"
    folder.program("bin/node")
    folder.program(f"{package}/dist/main.js")
    folder.write({f"{package}/package.json": {}, "package.json": {}})
    folder.link(f"{link}/scip-typescript", f"{package}/dist/main.js")
    expected = (f"{folder.path}/{link}/scip-typescript", f"{folder.path}/{package}/package.json")
    assert folder.plan("typescript").identity == expected


def test_a_dead_rustup_proxy_is_passed_over(folder):
    folder.program("bin/rustup")
    folder.link("bin/rust-analyzer", "bin/rustup")
    with pytest.raises(BuildError, match="rustup component add rust-analyzer"):
        folder.plan("rust")
    real = folder.program("later/rust-analyzer")
    assert folder.plan("rust").argv[0] == real


def test_a_live_rustup_proxy_is_identified_by_what_it_runs(folder):
    folder.program("bin/rustup", 'echo "/toolchain/$2"')
    folder.link("bin/rust-analyzer", "bin/rustup")
    launch = folder.plan("rust")
    assert launch.identity == (launch.argv[0], "/toolchain/rust-analyzer")


@pytest.mark.parametrize(
    ("language", "marker", "command"),
    [
        ("go", "go.mod", "scip-go --module-version v0.0.0 --output OUT"),
        ("java", "build.gradle", "scip-java index --output OUT --build-tool=gradle"),
        (
            "java",
            "MODULE.bazel",
            "scip-java index --output OUT --build-tool=bazel --bazel-scip-java-binary=SELF",
        ),
        (
            "cpp",
            "out/x64/compile_commands.json",
            "scip-clang --index-output-path=OUT --compdb-path=out/x64/compile_commands.json",
        ),
        ("dotnet", "A.sln", "scip-dotnet index --output OUT"),
        ("ruby", "Gemfile", "scip-ruby --index-file OUT ."),
        ("ruby", "sorbet/config", "scip-ruby --index-file OUT"),
        ("dart", "pubspec.yaml", "dart pub global run scip_dart ./ --output OUT"),
        (
            "cpp",
            "build/compile_commands.json",
            "scip-clang --index-output-path=OUT --compdb-path=build/compile_commands.json",
        ),
    ],
)
def test_commands_have_the_arguments_that_each_indexer_needs(folder, language, marker, command):
    name, *words = command.split()
    program = folder.program(f"bin/{name}")
    folder.write({f"app/{marker}": ""})
    arguments = [word.replace("OUT", folder.output).replace("SELF", program) for word in words]
    launch = folder.plan(language, "app")
    assert (launch.argv, launch.writes) == ([program, *arguments], None)


def test_the_projects_of_a_new_style_solution_are_named_to_scip_dotnet(folder):
    folder.program("bin/scip-dotnet")
    projects = r'<Project Path="a\A.csproj" /><Folder><Project Path="f/F.fsproj" /></Folder>'
    folder.write({"All.slnx": f"<Solution>{projects}</Solution>"})
    assert folder.plan("dotnet").argv[-2:] == [folder.output, str(folder.path / "a/A.csproj")]


def test_php_runs_from_vendor_and_writes_in_place(folder):
    program = folder.program("app/vendor/bin/scip-php")
    folder.write({"app/vendor/davidrjenni/scip-php/composer.json": {}})
    launch = folder.plan("php", "app")
    assert (launch.argv, launch.writes) == ([program], f"{folder.path}/app/index.scip")
    assert launch.identity[1].endswith("scip-php/composer.json")


def test_clang_says_how_to_make_a_compilation_database(folder):
    folder.program("bin/scip-clang")
    with pytest.raises(BuildError, match="CMAKE_EXPORT_COMPILE_COMMANDS"):
        folder.plan("cpp")


def test_the_dart_indexer_is_looked_for_in_the_pub_cache(folder):
    folder.program("bin/dart")
    assert "dart pub global activate scip_dart" in folder.plan("dart").notices[0]
    folder.write({"pub/global_packages/scip_dart/pubspec.lock": ""})
    launch = folder.plan("dart")
    assert launch.identity[1].endswith("scip_dart/pubspec.lock")
    assert not launch.notices


def test_a_configured_command_is_found_and_given_its_output(folder):
    def plan(*command):
        return plan_command(command, str(folder.path), "app", "/out")

    on_path = folder.program("bin/make")
    assert plan("make", "O={output}", "{a}", "{{}").argv == [on_path, "O=/out", "{a}", "{{}"]
    local = folder.program("node_modules/.bin/make")
    assert plan("make").identity == (local,)
    script = folder.program("app/tools/index")
    assert plan("tools/index").argv == plan("./tools/index").argv == plan(script).argv == [script]
    folder.write({"app/plain": ""})
    for name in ("absent", "./make", "./plain", "./tools", "\x1b[2Jx", ""):
        with pytest.raises(BuildError, match=r"^Found no executable [^\x1b]*$"):
            plan(name)
