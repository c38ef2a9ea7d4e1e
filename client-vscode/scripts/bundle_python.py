"""Fills a folder with conda-forge's CPython for one platform, less what the server never uses.

The files are copied from the unpacked packages. Installing them would write this machine's paths
into the binaries, and so break their signatures on macOS.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

VERSION = "3.13"

# VS Code's name for each platform, and conda's. conda-forge has no CPython for win32-arm64.
PLATFORMS = {
    "linux-x64": "linux-64",
    "linux-arm64": "linux-aarch64",
    "darwin-x64": "osx-64",
    "darwin-arm64": "osx-arm64",
    "win32-x64": "win-64",
}
# The packages are chosen for the oldest systems that VS Code runs on, not for this machine.
OLDEST_SYSTEMS = {
    "CONDA_OVERRIDE_GLIBC": "2.28",
    "CONDA_OVERRIDE_OSX": "11.0",
    "CONDA_OVERRIDE_WIN": "10",
}

WANTED = re.compile(
    rf"""
    bin/python{VERSION} | python\.exe | python3\d*\.dll
    | (lib/python{VERSION}|Lib|DLLs)/.*\.(py|so|pyd)
    | lib/lib(crypto|expat|ffi|mpdec|z)(\.so\.\d+|\.\d+\.dylib)
    | Library/bin/(libcrypto-.*|libexpat|ffi-\d+|libmpdec-\d+|zlib|vcruntime140(_1)?)\.dll
    """,
    re.VERBOSE,
)
# These are tools and tests, or they need a library that is left out. readline's is under the GPL.
UNUSED_MODULES = re.compile(
    r"""
    /( config-.* | ensurepip | idlelib | pydoc_data | _pyrepl | site-packages | unittest | venv
    | test | _test\w+ | _ctypes_test | _?xx\w+ | _?tkinter | turtle\w* | _?curses\w* | readline
    | _?sqlite3 | _?dbm | _ssl | _bz2 | _lzma | _uuid | _wmi
    )[./]
    """,
    re.VERBOSE,
)


def bundle_python(target: str, folder: Path) -> None:
    """Creates `folder`, with the licence of each package that gave it a file in `licenses`."""
    with tempfile.TemporaryDirectory() as scratch:
        for package in _download(PLATFORMS[target], Path(scratch)):
            files = [path.relative_to(package).as_posix() for path in package.rglob("*")]
            kept = [f for f in files if WANTED.fullmatch(f) and not UNUSED_MODULES.search(f)]
            for name in kept:
                destination = folder / _place_of(name)
                destination.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(package / name, destination)  # A link becomes a file, as a zip needs.
            if kept:
                shutil.copytree(package / "info" / "licenses", folder / "licenses" / package.name)
    if target.startswith("linux"):
        _strip(target, [*folder.glob("bin/*"), *folder.rglob("*.so"), *folder.glob("lib/*.so.*")])


def _download(platform: str, scratch: Path) -> list[Path]:
    """Returns the unpacked folder of CPython and of each package that it depends on."""
    if not shutil.which("micromamba"):
        sys.exit(
            "The package's own Python comes from conda-forge, through micromamba, which is not on "
            "PATH. Install micromamba, or build with --without-python."
        )
    command = [
        *("micromamba", "create", "--yes", "--json", "--download-only"),
        *("--override-channels", "--channel=conda-forge", f"--platform={platform}"),
        *(f"--root-prefix={scratch}", f"--prefix={scratch / 'unused'}"),
        f"python={VERSION}.*=*_cp{VERSION.replace('.', '')}",
    ]
    cache = scratch / "packages"
    environment = os.environ | OLDEST_SYSTEMS | {"CONDA_PKGS_DIRS": str(cache)}
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        sys.exit(f"micromamba could not fetch Python {VERSION} for {platform}:\n{done.stdout}")
    return sorted(record.parents[1] for record in cache.rglob("info/repodata_record.json"))


def _place_of(name: str) -> str:
    # Windows finds a library beside the program, and the extension need not know the version.
    return "bin/python3" if name.startswith("bin/") else name.removeprefix("Library/bin/")


def _strip(target: str, binaries: list[Path]) -> None:
    """Removes the debugging symbols, which are most of a Linux build's size."""
    native = f"{'aarch64' if target == 'linux-arm64' else 'x86_64'}-linux-gnu-strip"
    strip = shutil.which(native) or shutil.which("llvm-strip")
    if strip:
        subprocess.run([strip, "--strip-unneeded", *binaries], check=True)
    else:
        print(f"Without {native} or llvm-strip, the package is larger.", file=sys.stderr)
