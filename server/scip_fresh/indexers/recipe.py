"""What every check needs to know about an indexer, as plain data."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import NamedTuple

NODE_BIN = "node_modules/.bin"


class Recipe(NamedTuple):
    """How to find, watch and index one language's projects."""

    name: str
    """The configuration's `indexer` value, and the tool name that its indexes record."""
    language: str
    """The name of its home, which is also the `go` in `index.go.scip`."""
    rank: int
    """Of two projects in one folder, the one with the lower rank gets `index.scip`."""
    markers: tuple[str, ...]
    """File names, or `*.ext`, that make a folder a project."""
    sources: tuple[str, ...]
    """Patterns of the form `*.ext`. The next two take any pattern in gitignore syntax."""
    config: tuple[str, ...]
    exclude: tuple[str, ...]
    command: tuple[str, ...]
    """`{output}` stands for the path to write."""
    install: str
    warning: str = ""
    local_state: tuple[str, ...] = ()
    """Inputs in a project's folder and those above it, even if ignored or absent."""
    variables: tuple[str, ...] = ()
    """The environment variables that choose what the indexer sees."""
    asks_python: bool = False
    """Whether the stock program finds installed packages through the Python on PATH."""
    local_bin: str = ""
    """Where a project keeps its own copy of the indexer."""
    package: str = ""
    """The indexer's npm or Composer package."""
    npx_version: str = ""
    """The version to run through npx where none is installed."""
    writes: str = ""
    """What the indexer writes in the project's folder when it has no output flag."""
    needs_no_marker: bool = False
    """Whether a workspace mostly in this language is a project even with no marker."""
    nests: bool = False
    """Whether a marker inside a project starts another, unless a `membership.py` takes it in."""
    build_folders: str = ""
    """A regular expression for the folders in which a marker stands for the folder above."""
    has_build_report: bool = False
    """Whether only the build tool can say which other folders a project uses."""
    traced: bool = False
    """Whether `node/trace.js` can see what the indexer reads. The next three are for such a one."""
    listed: tuple[str, ...] = ()
    """How the other names that matter in a listing end."""
    folders_are_modules: bool = False
    """Whether a folder can be imported even with no source in it."""
    imported: tuple[str, ...] = ()
    """The other files that a source can import. They are inputs where there is no trace."""

    def part(self, name: str) -> ModuleType | None:
        """Returns a module of this language's home, if it has one of that name."""
        module = f"{__package__}.{self.language}.{name}"
        return import_module(module) if find_spec(module) else None


def words(text: str) -> tuple[str, ...]:
    """Spells a list of patterns or arguments briefly."""
    return tuple(text.split())
