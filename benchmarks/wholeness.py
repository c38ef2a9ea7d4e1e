"""Measures how whole and connected an index is: `python -m benchmarks.wholeness --help`.

Each clone is indexed by the bare indexer, which must be on PATH, and as scip-fresh would index it.

A reference is in-project if either index gives it a symbol that is not local, in a package for
which either has a definition. Both indexes are scored on all those references. The column "own"
scores the bare index on only those that it has itself, which forgives the files that it left out.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from posixpath import basename, dirname

from scip_fresh.files.tree import Tree
from scip_fresh.indexers.catalog import RECIPES
from scip_fresh.indexers.launch import plan_recipe
from scip_fresh.indexers.names import is_foreign
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.indexers.trace import Trace
from scip_fresh.inputs.sources import sources_of
from scip_fresh.inputs.target import Target
from scip_fresh.scip.reader import IndexFile
from scip_fresh.scip.symbols import is_local

HEADER = (
    "| Repository | Sources | With a document: bare | ours | In-project references"
    " | Reach a definition: bare (own) | ours | CPU seconds: bare | ours |\n|---" + "|--:" * 8 + "|"
)

Place = tuple[str, int, int]
"""A document, a line and a column."""


class Jumps:
    """Which references in the sources of one index reach a definition."""

    def __init__(self, path: Path, sources: Collection[str]) -> None:
        index = IndexFile(str(path)) if path.exists() else None
        self.documents = set(index.documents if index else ())
        occurrences = [
            (name, span, symbol, defines)
            for name in self.documents
            for document in (index.decode(name) if index else ())
            for span, symbol, defines, _ in document.occurrences
        ]
        defined = {scoped(name, symbol) for name, _, symbol, defines in occurrences if defines}
        self.packages = {package_of(symbol) for scope, symbol in defined if not scope}
        self.references: list[tuple[Place, bytes]] = []
        self.reaching: set[Place] = set()
        for name, span, symbol, defines in occurrences:
            place = (name, span[0], span[1])
            if name in sources and not defines and not is_local(symbol):
                self.references.append((place, symbol))
            if scoped(name, symbol) in defined:
                self.reaching.add(place)

    def within(self, packages: Collection[bytes]) -> dict[Place, bytes]:
        """Returns the references into these packages."""
        return {place: name for place, name in self.references if package_of(name) in packages}


def scoped(document: str, symbol: bytes) -> tuple[str, bytes]:
    """Returns a symbol with the document that it is local to, if any."""
    return document if is_local(symbol) else "", symbol


def package_of(symbol: bytes) -> bytes:
    """Returns the name of a symbol's package."""
    return symbol.split(b" ", 3)[2]


def run(argv: Sequence[str], clone: Path, env: Mapping[str, str] | None = None) -> float:
    """Returns the CPU seconds that a command took. One that fails has indexed nothing."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(argv, cwd=clone, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        print(
            f"{argv[0]} failed in {clone}:\n{(done.stdout + done.stderr)[-2000:]}", file=sys.stderr
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def tsconfig_folders(files: Collection[str]) -> list[str]:
    """Returns what scip-typescript must be given to index a whole repository."""
    folders = {dirname(path) for path in files if basename(path) == "tsconfig.json"}
    return sorted((f or "." for f in folders if not is_foreign(f)), reverse=True)


def run_bare(recipe: Recipe, clone: Path, files: Collection[str], output: Path) -> float:
    """Runs the indexer as someone would who had read its manual."""
    argv = [recipe.name, "index", "--output", str(output)]
    if recipe.language == "python":
        return run([*argv, f"--project-name={clone.name}", "--project-version=0"], clone)
    projects = tsconfig_folders(files)
    try:
        return run([*argv, *(projects or ["--infer-tsconfig"])], clone)
    finally:
        if not projects:
            (clone / "tsconfig.json").unlink(missing_ok=True)


def run_ours(recipe: Recipe, tree: Tree, sources: list[str], output: Path) -> float:
    """Runs what `scip-fresh reindex --force` would, and keeps the index out of the clone."""
    launch = plan_recipe(
        recipe,
        tree.workspace,
        "",
        files=tree.listing.files,
        sources=sources,
        output=str(output),
        scratch=str(output.parent),
        seen=Trace(),
    )
    for path, text in launch.scratch_files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")
    return run(launch.argv, Path(tree.workspace), launch.env)


def share(part: Collection[object], whole: Collection[object]) -> str:
    """Rounds down, so that 100% means all."""
    return f"{1000 * sum(each in part for each in whole) // len(whole) / 10}%" if whole else "none"


def measure(recipe: Recipe, clone: Path, misses: int) -> None:
    """Prints one row of the table."""
    tree = Tree(str(clone))
    tree.rescan()
    sources = sources_of(tree, Target("scip", "index.scip", recipe=recipe))
    with tempfile.TemporaryDirectory() as scratch:
        outputs = Path(scratch, "bare.scip"), Path(scratch, "ours.scip")
        bare_seconds = run_bare(recipe, clone, tree.listing.files, outputs[0])
        our_seconds = run_ours(recipe, tree, sources, outputs[1])
        bare, ours = (Jumps(output, set(sources)) for output in outputs)
    packages = bare.packages | ours.packages
    own = bare.within(packages)
    references = own | ours.within(packages)
    cells = [
        clone.name,
        f"{len(sources):,}",
        share(bare.documents, sources),
        share(ours.documents, sources),
        f"{len(references):,}",
        f"{share(bare.reaching, references)} ({share(bare.reaching, own)})",
        share(ours.reaching, references),
        f"{bare_seconds:.0f}",
        f"{our_seconds:.0f}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    missed = {place: symbol for place, symbol in references.items() if place not in ours.reaching}
    examples = {symbol: place for place, symbol in missed.items()}
    for symbol, count in Counter(missed.values()).most_common(misses):
        path, line, _ = examples[symbol]
        print(f"{count:6} {path}:{line + 1} {symbol.decode()}", file=sys.stderr)


def main() -> None:
    """Prints the table for the clones on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=["typescript", "python"])
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--misses", type=int, default=0, help="show this many undefined symbols")
    arguments = parser.parse_args()
    recipe = next(recipe for recipe in RECIPES if recipe.language == arguments.language)
    print(HEADER)
    for clone in arguments.clones:
        measure(recipe, clone.resolve(), arguments.misses)


if __name__ == "__main__":
    main()
