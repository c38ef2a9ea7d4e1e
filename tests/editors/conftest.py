"""A project with a fresh index, and editors configured by the snippets in the docs."""

import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Callable
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def program() -> Callable[[str], str]:
    """Finds a program. Without it the test is skipped, except in CI."""

    def find(name: str) -> str:
        found = shutil.which(name)
        if found is None:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"{name} is not on PATH; see 'Testing the editors' in docs/editors.md")
        return found

    return find


@pytest.fixture
def snippets() -> dict[str, str]:
    """The code blocks of docs/editors.md, by language."""
    page = (REPOSITORY / "docs" / "editors.md").read_text(encoding="utf-8")
    return dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL))


@pytest.fixture
def editor_environment(tmp_path: Path) -> dict[str, str]:
    """An environment with this checkout's scip-fresh and none of the user's configuration."""
    kinds = ("CONFIG", "DATA", "CACHE", "STATE")
    return {
        **os.environ,
        **{f"XDG_{kind}_HOME": str(tmp_path / kind.lower()) for kind in kinds},
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "GIT_CONFIG_GLOBAL": os.devnull,
    }


@pytest.fixture
def shop(tmp_path: Path, editor_environment: dict[str, str], program: Callable[[str], str]) -> Path:
    """The TypeScript sample, committed, and indexed by the real indexer."""
    program("scip-typescript")
    root = tmp_path / "shop"
    sample = REPOSITORY / "tests" / "samples" / "typescript"
    shutil.copytree(sample, root, ignore=shutil.ignore_patterns("index.scip"))
    # The characters before `Cart` have a different length in each position encoding.
    wide = 'import { Cart } from "./cart";\nexport const 名前 = "🚀é", cart = new Cart("😀");\n'
    (root / "src" / "wide.ts").write_text(wide, encoding="utf-8")
    for command in (
        "git init",
        "git add --all",
        "git -c user.name=Test -c user.email=test@example.com commit -m Start",
        "scip-fresh reindex",
    ):
        subprocess.run(command.split(), cwd=root, env=editor_environment, check=True)
    return root
