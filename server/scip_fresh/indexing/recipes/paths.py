"""Workspace-relative paths: `/` between parts, "" for the top, and `../` to leave it."""

from collections.abc import Iterator

# Projects in these folders are someone else's code, or data for tests and readers.
_ASIDE = frozenset(
    "fixture fixtures __fixtures__ test-fixtures test_fixtures testfixtures"  # noqa: SIM905
    " testdata test-data test_data __testdata__ snapshots __snapshots__ __mocks__"
    " example examples sample samples demos templates"
    " vendor vendored _vendor third_party third-party thirdparty 3rdparty"
    " node_modules bower_components site-packages venv pods".split()
)


def join(folder: str, name: str) -> str:
    """Returns the path of `name` in `folder`."""
    return f"{folder}/{name}" if folder else name


def parent(path: str) -> str:
    """Returns the folder that holds a file."""
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    """Returns the last part of a path."""
    return path.rpartition("/")[2]


def is_within(path: str, folder: str) -> bool:
    """Returns whether `path` is `folder` or lies below it."""
    return folder in ancestors(path, top=folder)


def ancestors(folder: str, top: str = "") -> Iterator[str]:
    """Yields `folder`, then each folder above it, no higher than the workspace's top or `top`."""
    while folder and basename(folder) != "..":
        yield folder
        folder = parent(folder)
    yield folder
    while basename(top) == ".." and len(folder) < len(top):
        folder = join(folder, "..")
        yield folder


def is_aside(folder: str) -> bool:
    """Returns whether `folder` is, or is in, a fixture, example, vendored or hidden folder."""
    return any(part in _ASIDE or part.startswith(".") for part in folder.lower().split("/"))


def has_name(path: str, names: tuple[str, ...]) -> bool:
    """Returns whether a file has one of these names, each plain or `*.ext`."""
    name = basename(path)
    return name in names or (f"*.{name.rpartition('.')[2]}" in names and "." in name)


def endings(names: tuple[str, ...]) -> tuple[str, ...]:
    """Returns what the path of a file with one of these names ends with."""
    return tuple(name.removeprefix("*") for name in names)
