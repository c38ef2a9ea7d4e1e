"""Generates TypeScript repositories, and indexes them far faster than a real indexer could.

As a command it is that indexer: `python trees.py OUTPUT [BYTES_OF_PADDING_PER_DOCUMENT]`.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

FILES_PER_FOLDER = 50
CHECKOUT_FILES = 5000
_FUNCTIONS = 4


def source_path(number: int) -> str:
    """Returns where the numbered file lies."""
    folder = number // FILES_PER_FOLDER
    return f"src/area{folder // 40}/module{folder}/file{number}.ts"


def source_text(number: int) -> str:
    """Returns a file whose functions call one of its neighbour's."""
    other = number ^ 1
    lines = [f'import {{ step{other}_0 }} from "./file{other}";', ""]
    for part in range(_FUNCTIONS):
        lines += [
            f"export function step{number}_{part}(value: number): number {{",
            f"  return value > {part} ? step{other}_0(value - 1) + {number} : value;",
            "}",
            "",
        ]
    return "\n".join(lines)


def git(root: Path, *arguments: str) -> None:
    """Runs git, as a made-up author."""
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    quiet = subprocess.DEVNULL
    command = ["git", *identity, "-c", "gc.auto=0", *arguments]
    subprocess.run(command, cwd=root, check=True, stdout=quiet, stderr=quiet)


def generate(root: Path, files: int, projects: int = 1) -> None:
    """Makes a committed tree, and a branch `other` on which up to 5,000 files differ."""
    if (root / ".git/refs/heads/other").exists():
        git(root, "checkout", "--force", "main")
        git(root, "reset", "--hard", "start")
        git(root, "clean", "-d", "--force")
        return
    tops = [root] if projects == 1 else [root / f"packages/p{n}" for n in range(projects)]
    for top in tops:
        for number in range(files // projects):
            path = top / source_path(number)
            if number % FILES_PER_FOLDER == 0:
                path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(source_text(number))
        (top / "tsconfig.json").write_text('{"include": ["src"]}')
    (root / ".gitignore").write_text("*.scip\nscip-fresh.toml\n.codegraph/\n")
    git(root, "init", "--initial-branch=main")
    git(root, "config", "core.compression", "0")
    git(root, "config", "core.bigFileThreshold", "1")  # Writes one pack, not a file per blob.
    areas = sorted(f"src/{area.name}" for area in root.glob("src/*"))
    for first in range(0, len(areas), 10):  # Git's time for one pack grows with its square.
        git(root, "add", *areas[first : first + 10])
    git(root, "add", "--all")
    git(root, "config", "--unset", "core.bigFileThreshold")
    git(root, "commit", "--message=start")
    git(root, "tag", "start")
    git(root, "switch", "--create", "changing")
    for number in range(0, files // projects, max(1, files // CHECKOUT_FILES)):
        (tops[0] / source_path(number)).write_text("\n" + source_text(number))
    git(root, "commit", "--all", "--message=other")
    git(root, "branch", "--move", "other")
    git(root, "switch", "main")


def configure(root: Path, padding: int = 0) -> None:
    """Has each project indexed by this module."""
    command = json.dumps([sys.executable, __file__, "{output}", str(padding)])
    projects = sorted(root.glob("packages/*")) or [root]
    tables = [
        f'[[index]]\nroot = "{project.relative_to(root)}"\ncommand = {command}\n'
        for project in projects
    ]
    (root / "scip-fresh.toml").write_text("".join(tables))


def _index(output: str, padding: int) -> None:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from tests.support.indexes import encode_document, encode_field, encode_metadata

    documentation = encode_field(3, encode_field(1, "local 0") + encode_field(3, "x" * padding))
    with open(output, "wb") as index:
        index.write(encode_metadata("scip-typescript", "generated"))
        for folder, _, names in os.walk("src"):
            for name in sorted(names):
                lines = Path(folder, name).read_text().split("\n")
                occurrences = [
                    ([row, *found.span()], _symbol(found), line.startswith("export"))
                    for row, line in enumerate(lines)
                    for found in re.finditer(r"step(\d+)_\d", line)
                ]
                document = encode_document(f"{folder}/{name}", occurrences)
                # A field's tag is one byte here, and its length ends at the first byte below 128.
                body = document[next(i for i in range(1, 9) if document[i] < 128) + 1 :]
                index.write(encode_field(2, body + documentation) if padding else document)


def _symbol(found: re.Match[str]) -> str:
    return f"scip-typescript npm . . `{source_path(int(found[1]))}`/{found[0]}()."


if __name__ == "__main__":
    _index(sys.argv[1], int(sys.argv[2]))
