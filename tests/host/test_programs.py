"""Finding programs, and the scripts behind Node tools. `tests/windows` starts them on Windows."""

import os
import shutil
import subprocess

import pytest

from scip_fresh.host.programs import node_script, which


def put(path, text="#!/bin/sh\n", mode=0o755):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return str(path)


@pytest.mark.parametrize("entry", ["", ".", "bin"])
def test_a_relative_entry_on_path_never_supplies_a_program(tmp_path, monkeypatch, entry):
    put(tmp_path / "repository" / entry / "tool")
    installed = put(tmp_path / "installed/tool")
    monkeypatch.chdir(tmp_path / "repository")
    monkeypatch.setenv("PATH", os.pathsep.join([entry, str(tmp_path / "installed")]))
    assert which("tool") == installed


def test_only_an_executable_file_counts(tmp_path):
    put(tmp_path / "plain/tool", mode=0o644)
    (tmp_path / "folder/tool").mkdir(parents=True)
    folders = [str(tmp_path / name) for name in ("plain", "folder", "real")]
    assert which("tool", folders) is None
    real = put(tmp_path / "real/tool")
    assert which("tool", folders) == which("real/tool", [str(tmp_path)]) == real


@pytest.mark.parametrize("manager", ["npm", "pnpm", "yarn"])
def test_the_script_is_found_behind_what_each_package_manager_installs(tmp_path, manager):
    if not shutil.which(manager):
        assert not os.environ.get("CI"), f"CI must have {manager}"
        pytest.skip(f"needs {manager}")
    put(tmp_path / "tool/package.json", '{"name": "tool", "version": "1.0.0", "bin": "cli.js"}')
    put(tmp_path / "tool/cli.js", "#!/usr/bin/env node\n// The tool.\n")
    put(tmp_path / "app/package.json", '{"dependencies": {"tool": "file:../tool"}}')
    caches = {f"npm_config_{key}": str(tmp_path / key) for key in ("cache", "store_dir")}
    environment = os.environ | caches | {"YARN_CACHE_FOLDER": str(tmp_path / "cache")}
    command = [manager, "install", "--offline"]
    subprocess.run(command, cwd=tmp_path / "app", env=environment, capture_output=True, check=True)
    script = node_script(str(tmp_path / "app/node_modules/.bin/tool"))
    assert script == os.path.realpath(tmp_path / "app/node_modules/tool/cli.js")


@pytest.mark.parametrize(
    "shim",
    [
        'endLocal & "%_prog%"  "%dp0%\\..\\tool\\cli.js" %*\r\n',
        '@IF EXIST "%~dp0\\node.exe" (\r\n  "%~dp0\\node.exe"  "%~dp0\\..\\tool\\cli.js" %*\r\n)',
    ],
    ids=["npm", "pnpm and Yarn"],
)
def test_the_script_is_found_behind_a_windows_shim(tmp_path, shim):
    script = put(tmp_path / "node_modules/tool/cli.js", "")
    assert node_script(put(tmp_path / "node_modules/.bin/tool.cmd", shim)) == script


def test_a_script_of_the_users_own_is_not_taken_for_a_shim(tmp_path):
    put(tmp_path / "node_modules/tool/cli.js", "")
    text = 'set MODE=fast\r\nnode "%~dp0\\node_modules\\tool\\cli.js" %*\r\n'
    assert node_script(put(tmp_path / "build.cmd", text)) is None
    assert node_script(put(tmp_path / "build", "#!/bin/sh\nexec node x.js\n")) is None
    assert node_script(str(tmp_path / "absent")) is None
