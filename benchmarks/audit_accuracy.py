"""Measures the audit and the misleading references on git repositories that you already have.

Each one is indexed at HEAD~30 and at HEAD, in copies. This runs the indexer, which must be on
PATH, and with it the project's build scripts.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from scip_fresh.indexers.java import maven
from scip_fresh.scip.audit.fit import fits
from scip_fresh.scip.by_products import without_by_products
from scip_fresh.scip.document import Range
from scip_fresh.scip.jumps.references import ReferenceFinder
from scip_fresh.scip.reader import IndexFile
from scip_fresh.scip.source import Source
from scip_fresh.scip.symbols import descriptors, is_local

INDEXERS = {
    "Cargo.toml": ["rust-analyzer", "scip", "."],
    "go.mod": ["scip-go", "--module-version=v0.0.0"],
    "pom.xml": ["scip-java", "index", "--build-tool=maven", "--", *maven.BUILD_ARGUMENTS],
    "tsconfig.json": ["scip-typescript", "index"],
    "pyproject.toml": ["scip-python", "index", "--project-name=project", "--project-version=0"],
}
COLUMNS = ["unchanged", "false alarms", "changed", "caught", "hints", "right", "due"]

# A document, a line and a column, as an editor counts them.
Place = tuple[str, int, int]


class Snapshot:
    """One commit of a repository, checked out and indexed."""

    def __init__(self, repository: Path, revision: str, work: Path) -> None:
        commit = run(repository, "git", "rev-parse", "--short=10", revision)
        self.root = work / f"{repository.name}-{commit}"
        if not (self.root / "index.scip").exists():
            run(work, "git", "clone", "--no-checkout", str(repository), self.root.name)
            run(self.root, "git", "checkout", commit)
            marker = next(name for name in INDEXERS if (self.root / name).exists())
            run(self.root, *INDEXERS[marker])
        self.index = IndexFile(str(self.root / "index.scip"))
        self._definitions: dict[tuple[str, bytes], set[tuple[str, Range | None]]] = defaultdict(set)
        self.mentions: dict[Place, set[bytes]] = defaultdict(set)
        self.names: dict[Place, str] = {}
        self.lines: dict[Place, str] = {}
        self.defined: set[tuple[str, ...]] = set()
        self.references: dict[Place, set[bytes]] = defaultdict(set)
        self.documents = list(without_by_products(self.index.tool.name, self.index.documents))
        for document in self.documents:
            self._note(document)

    def read(self, document: str) -> bytes | None:
        path = self.root / document
        return path.read_bytes() if path.is_file() else None

    def landings(self, document: str, symbol: bytes) -> set[tuple[str, Range | None]]:
        """Returns where a jump lands; a module has a document and no range."""
        return self._definitions[document, symbol] or self._definitions["", symbol]

    def _note(self, document: str) -> None:
        for copy in self.index.decode(document):
            source = Source(self.read(document) or b"", copy.tool, copy.position_encoding)
            for span, symbol, is_definition, _ in copy.occurrences:
                line, start, end_line, end = span
                is_name = line == end_line and start < end
                if is_definition:
                    self.defined.add(identity(symbol))
                    for scope in [document] if is_local(symbol) else [document, ""]:
                        self._definitions[scope, symbol].add((document, span if is_name else None))
                if is_name and (found := source.readings(line, start, end)) and found[0][1].strip():
                    place = (document, *source.editor_position(found[0][0]))
                    self.mentions[place].add(symbol)
                    self.names[place] = found[0][1]
                    self.lines[place] = source.lines[line]
                    if not is_definition:
                        self.references[place].add(symbol)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=30, help="how old the index is")
    parser.add_argument("--keep", type=Path, help="keep the copies in this folder, and reuse them")
    parser.add_argument("--verbose", action="store_true", help="list each miss and wrong answer")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    print(f"| project | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        for repository in map(Path.resolve, options.repositories):
            old = Snapshot(repository, f"HEAD~{options.commits}", work)
            new = Snapshot(repository, "HEAD", work)
            counts, faults = measure(old, new)
            total.update(counts)
            print_row(new.root.name, counts)
            if options.verbose:
                print(*faults, sep="\n")
    print_row("total", total)


def measure(old: Snapshot, new: Snapshot) -> tuple[Counter[str], list[str]]:
    """Holds the old index against the new files. Deleted files are too easy to count as caught."""
    counts: Counter[str] = Counter()
    faults = []
    changed = {each: "new" for each in old.documents if old.read(each) != new.read(each)}
    for snapshot in (old, new):
        for document in snapshot.documents:
            counts["unchanged"] += 1
            content = snapshot.read(document)
            if content is None or not fits(snapshot.index, document, content):
                counts["false alarms"] += 1
                faults.append(f"false alarm: {snapshot.root / document}")
    finder = ReferenceFinder(old.index)
    hints = set()
    for document in old.documents:
        content = new.read(document)
        if content is None:
            continue
        if document in changed:
            counts["changed"] += 1
            if fits(old.index, document, content):
                faults.append(f"missed change: {document}")
            else:
                counts["caught"] += 1
        found = finder.misleading(document, content, changed, new.read)
        hints |= {(document, each.line, each.start) for each in found}
    due = {place for place in old.references if deserves_hint(place, old, new, changed)}
    counts.update(hints=len(hints), right=len(hints & due), due=len(due))
    for label, places in (("wrong hint", hints - due), ("missed hint", due - hints)):
        faults += [f"{label}: {place} {old.references[place]}" for place in sorted(places)]
    return counts, faults


def deserves_hint(place: Place, old: Snapshot, new: Snapshot, changed: dict[str, str]) -> bool:
    """Says whether the new index has the same reference here, and lands it somewhere else."""
    document = place[0]
    if document in changed and new.names.get(place) != old.names[place]:
        return False
    for symbol in old.references[place]:
        was = old.landings(document, symbol)
        same = [each for each in new.mentions[place] if identity(each) == identity(symbol)]
        # A symbol is gone once its module is renamed; a reference on an untouched line remains.
        is_orphan = old.lines[place] == new.lines.get(place) and identity(symbol) not in new.defined
        if not any(target in changed for target, _ in was):
            continue
        if document in changed and not (same or is_orphan):
            continue
        now = {landing for each in same or [symbol] for landing in new.landings(document, each)}
        if not was & now:
            return True
    return False


def identity(symbol: bytes) -> tuple[str, ...]:
    """Returns a symbol without its package's version and the numbers that indexers deal out."""
    return tuple(re.sub(r"\d+$", "", step.name) for step in descriptors(symbol))


def run(folder: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed in {folder}:\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def print_row(name: str, counts: Counter[str]) -> None:
    print(f"| {name} | {' | '.join(f'{counts[column]:,}' for column in COLUMNS)} |", flush=True)


if __name__ == "__main__":
    main()
