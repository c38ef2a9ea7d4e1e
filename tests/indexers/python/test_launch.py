import os
from pathlib import Path

import pytest

from scip_fresh.indexers.node.launch import order_of
from scip_fresh.model.errors import BuildError
from scip_fresh.scip.reader import IndexFile
from tests.indexers.python.projects import distribution, environment, pyproject


def settings(launch):
    return order_of(launch)["job"]["settings"]


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("project.version = '1.2'", "1.2"),
        ("\ufefftool.poetry.version = '3'\r\n", "3"),
        ("project.dynamic = ['version']", "0.0.0"),
        ("project.version = 1", "0.0.0"),
        ("not toml", "0.0.0"),
    ],
)
def test_the_version_never_comes_from_git(folder, text, version):
    folder.write({"pyproject.toml": text})
    launch = folder.plan("python")
    assert settings(launch)["members"][0]["package"]["version"] == version
    assert launch.fallback().argv[-4:-2] == ["--project-version", version]


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "[tool.pyright]\nstubPath = 'wins'\nreportUnusedImport = true"},
        {"pyproject.toml": "tool.pyright.stubPath = 'no'\ntool.scip.stubPath = 'wins'"},
        {"pyproject.toml": "tool.scip.stubPath = 'no'", "pyrightconfig.json": {"stubPath": "wins"}},
        {"pyrightconfig.json": {}, "scip-pyrightconfig.json": '// Why\n{"stubPath": "wins",}'},
    ],
)
def test_the_settings_are_those_that_scip_python_would_take(folder, files):
    folder.write(files | {"app/a.py": ""})
    pyright = settings(folder.plan("python", "app"))["pyright"]
    assert pyright == {"folder": str(folder.path), "values": {"stubPath": "wins"}}


@pytest.mark.parametrize(
    "files",
    [
        {"app/pyproject.toml": "tool.uv.sources.x.path = '../libs/core'"},
        {"app/pyproject.toml": "tool.poetry.group.dev.dependencies.x.path = '../libs/core'"},
        {
            "app/pyproject.toml": "project.dependencies = ['x @ file:///${PROJECT_ROOT}/../libs/core']"
        },
        {"app/pyproject.toml": "project.dependencies = ['x @ {root:uri}/../libs/core']"},
        {"app/pyproject.toml": "project.dependencies = ['Acme_Core>=1']"},
        {"app/Pipfile": "packages.x.path = '../libs/core'"},
        {"app/requirements.txt": "-r more.in", "app/more.in": "-e ../libs/core[all]  # Ours\r\n"},
    ],
)
def test_a_project_that_is_depended_on_is_a_member(folder, files):
    folder.write({"libs/core/pyproject.toml": pyproject("acme-core")} | files)
    folder.write({"libs/other/pyproject.toml": pyproject("other")} | environment())
    members = settings(folder.plan("python", "app"))["members"]
    assert [Path(member["folder"]).name for member in members] == ["app", "core"]


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"pyproject.toml": "project.dependencies = ['A_b>1', 'gone[x]', 'c; os_name==\"\"']"},
         "pip install -e ."),
        ({"pyproject.toml": "project.dependencies = ['gone', 'inner']", "uv.lock": ""}, "uv sync"),
        ({"pyproject.toml": "[tool.poetry.dependencies]\npython='3'\ngone='1'\nc.optional=true",
          "poetry.lock": ""}, "poetry install"),
        ({"requirements.txt": "a.b==1 \\\n --hash=x\ngone  # Why\n-e .\nhttps://example.com/c"},
         "pip install -r requirements.txt"),
    ],
)  # fmt: skip
def test_a_declared_package_that_is_absent_is_a_gap_with_its_command(folder, files, command):
    folder.write(files | {"inner/pyproject.toml": pyproject("inner"), "inner/a.py": ""})
    folder.write(environment() | distribution("a-b", "1", {"ab.py": ""}), ignored=True)
    [gap] = folder.plan("python").gaps
    assert gap.cause == "dependencies_missing"
    assert gap.summary == f"dependencies are not installed (gone): run `{command}`"
    folder.write(distribution("gone", "1", {"gone.py": ""}), ignored=True)
    assert folder.plan("python").gaps == ()


def test_the_stock_program_sees_an_inactive_environment_that_has_no_pip(folder):
    folder.write({"pyproject.toml": pyproject("app"), "a.py": "import dep\n"})
    folder.write(environment() | distribution("the-dep", "2.0", {"dep.py": ""}), ignored=True)
    stock = folder.plan("python").fallback()
    assert stock.env["PATH"].startswith(str(folder.path / ".venv"))
    folder.write(stock.scratch_files, ignored=True)
    folder.run(*stock.argv, env=stock.env)
    [document] = IndexFile(folder.output).decode("a.py")
    assert b"scip-python python the-dep 2.0 dep/__init__:" in {o[1] for o in document.occurrences}


@pytest.mark.parametrize("is_on_path", [False, True])
def test_a_python_that_came_with_the_repository_is_never_run(folder, monkeypatch, is_on_path):
    ran = folder.path / "ran"
    folder.write({"a.py": "import dep\n"} | distribution("dep", "1", {"dep.py": ""}))
    folder.write({} if is_on_path else environment())
    for name in ("python", "python3"):
        folder.program(f".venv/bin/{name}", f"touch '{ran}'")
        folder.files.add(f".venv/bin/{name}")
    if is_on_path:
        monkeypatch.setenv("PATH", str(folder.path / ".venv/bin"), prepend=os.pathsep)
    assert "scip-python python dep 1 dep/__init__:" in folder.index("python")["a.py"]
    assert not ran.exists()


def test_a_namespace_package_belongs_to_no_one_distribution(folder):
    folder.write(
        environment()
        | distribution("left", "1", {"acme/left/__init__.py": "", "acme/left/inner.py": ""})
        | distribution("right", "2", {"acme/right.py": "", "../../../bin/tool.py": ""}),
        ignored=True,
    )
    [found] = settings(folder.plan("python"))["environments"]
    owners = found["owners"]
    assert {module: owner["name"] for module, owner in owners.items()} == {
        "acme.left": "left",
        "acme.right": "right",
    }


def test_a_python_that_hangs_stops_the_run_and_is_named(folder, monkeypatch):
    folder.write({"pyproject.toml": pyproject("app"), "main.py": ""})
    hanging = folder.program("../bin/python3", "exec tail -f /dev/null")
    monkeypatch.setenv("PATH", os.path.dirname(hanging), prepend=os.pathsep)
    monkeypatch.setattr("scip_fresh.indexers.python.environment._ANSWER_SECONDS", 0.1)
    with pytest.raises(BuildError, match="bin/python3 did not say where its packages are"):
        folder.plan("python")
