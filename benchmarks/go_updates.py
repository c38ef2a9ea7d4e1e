"""Times the update of a Go index against a full run, and checks that they agree.

Each edit adds a statement to a function in a file drawn at random, in a copy of the repository.
The times are CPU seconds of `scip-fresh reindex` and all that it starts, with Go's cache warm.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from scip_fresh.scip.reader import IndexFile

FUNCTION_START = re.compile(r"^func .*\{\n", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--edits", type=int, default=8)
    options = parser.parse_args()
    updates, fulls, updated = [], [], 0
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(options.repository, Path(scratch, "copy"), symlinks=True)
        reindex(root, ".")
        names = sorted(name for name in facts(root) if name.endswith(".go"))
        files = [root / name for name in names if FUNCTION_START.search((root / name).read_text())]
        for file in random.Random(0).sample(files, options.edits):
            edit(file)
            seconds, said = reindex(root)
            updates.append(seconds)
            updated += "Updated" in said
            result = facts(root)
            reindex(root, "--force")
            if result != facts(root):
                raise SystemExit(f"The update after editing {file} differs from a full run.")
            edit(file)  # So that the full run also has a package to compile again.
            fulls.append(reindex(root, "--force")[0])
            print(f"{file.relative_to(root)}: {seconds:.1f} against {fulls[-1]:.1f}", flush=True)
    print(f"{len(names)} documents; {updated} of {options.edits} edits were updates")
    print(f"median: {median(updates):.1f} s against {median(fulls):.1f} s in full")


def edit(file: Path) -> None:
    file.write_text(FUNCTION_START.sub(r'\g<0>\tprintln("edited")\n', file.read_text(), count=1))


def reindex(root: Path, *arguments: str) -> tuple[float, str]:
    before = os.times()
    command = [sys.executable, "-m", "scip_fresh", "reindex", *arguments]
    done = subprocess.run(command, cwd=root, check=True, capture_output=True, text=True)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system, done.stderr


def facts(root: Path) -> dict[str, object]:
    index = IndexFile(str(root / "index.scip"))
    return {
        name: (document.occurrences, document.signatures())
        for name in index.documents
        for document in index.decode(name)
    }


if __name__ == "__main__":
    main()
