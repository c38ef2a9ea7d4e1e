"""Builds Python projects and environments for tests."""

from tests.indexers.typescript.indexed import Indexed

SITE = "lib/python3.11/site-packages"


def indexed(folder, root=""):
    return Indexed(folder, root, "python")


def pyproject(name, *lines):
    return "\n".join(["[project]", f'name = "{name}"', 'version = "1.0"', *lines, ""])


def environment(folder=".venv"):
    """The files of an empty virtual environment. Nothing ever runs its Python, so it has none."""
    return {f"{folder}/pyvenv.cfg": "version = 3.11.7\n", f"{folder}/{SITE}/README": ""}


def distribution(name, version, modules, site=f".venv/{SITE}"):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    files = modules | {
        f"{info}/METADATA": f"Name: {name}\nVersion: {version}\n",
        f"{info}/RECORD": "".join(f"{module},,\n" for module in modules),
    }
    return {f"{site}/{path}": text for path, text in files.items()}


def dangling(index):
    """Returns the symbols that no document defines, in a package for which some are defined."""
    defined = {symbol.decode() for scope, symbol in index.definitions if not scope}
    packages = {symbol.split(" ")[2] for symbol in defined}
    used = {s for each in index.symbols.values() for s in each if not s.startswith("local ")}
    return {symbol for symbol in used - defined if symbol.split(" ")[2] in packages}
