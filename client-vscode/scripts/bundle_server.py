"""Fills a folder with the server, its dependencies and a Python to run them, for one platform.

The dependencies serve every supported Python, since `scipFresh.pythonPath` may name another.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

from bundle_python import PLATFORMS, bundle_python

EXTENSION = Path(__file__).resolve().parents[1]
REPOSITORY = EXTENSION.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


def _manylinux(machine: str) -> list[str]:
    # VS Code itself needs glibc 2.28. pip does not widen these tags as it does those of macOS.
    tags = ("manylinux_2_28", "manylinux_2_17", "manylinux2014")
    return [f"{tag}_{machine}" for tag in tags]


# VS Code's name for each platform, and the wheel tags that run on it.
WHEEL_TAGS = {
    "linux-x64": _manylinux("x86_64"),
    "linux-arm64": _manylinux("aarch64"),
    "darwin-x64": ["macosx_11_0_x86_64"],
    "darwin-arm64": ["macosx_11_0_arm64"],
    "win32-x64": ["win_amd64"],
    "win32-arm64": ["win_arm64"],
}


def bundle(target: str, folder: Path, *, with_python: bool) -> None:
    """Replaces `folder` with the launcher, its library and, where there is one, a Python."""
    shutil.rmtree(folder, ignore_errors=True)
    if with_python and target in PLATFORMS:
        bundle_python(target, folder / "python")
    library = folder / "lib"
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    oldest, *newer = PYTHONS
    with tempfile.TemporaryDirectory() as scratch:
        pip = _pip(Path(scratch, "venv"))
        _install(pip, target, oldest, library, project["dependencies"])
        # The other binary wheels use the stable ABI, so one copy serves every version.
        for version in newer:
            extra = Path(scratch, version)
            _install(pip, target, version, extra, ["--no-deps", "msgspec", "pydantic-core"])
            for binary in extra.glob("*/_*core.cp*"):
                shutil.copy(binary, library / binary.parent.name)
    # These scripts name the interpreter that built them.
    shutil.rmtree(library / "bin", ignore_errors=True)
    shutil.copytree(
        REPOSITORY / "server" / "scip_fresh",
        library / "scip_fresh",
        ignore=shutil.ignore_patterns("__pycache__", "node_modules"),
    )
    shutil.copy(EXTENSION / "launcher" / "launch.py", folder)


def _pip(environment: Path) -> list[str]:
    """Returns a command that runs pip, which the running interpreter may lack."""
    builder = venv.EnvBuilder(with_pip=True, symlinks=sys.platform != "win32")
    builder.create(environment)
    return [builder.ensure_directories(environment).env_exe, "-m", "pip"]


def _install(pip: list[str], target: str, python: str, into: Path, wanted: list[str]) -> None:
    options = [
        *("--quiet", "--disable-pip-version-check", "--no-compile", "--only-binary=:all:"),
        *("--implementation=cp", f"--python-version={python}", f"--target={into}"),
        *(f"--platform={tag}" for tag in WHEEL_TAGS[target]),
        f"--constraint={REPOSITORY / 'constraints.txt'}",
    ]
    if subprocess.run([*pip, "install", *options, *wanted]).returncode:
        sys.exit(f"pip could not fetch the wheels for Python {python} on {target}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=WHEEL_TAGS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--without-python", action="store_true")
    arguments = parser.parse_args()
    bundle(arguments.target, arguments.folder, with_python=not arguments.without_python)
