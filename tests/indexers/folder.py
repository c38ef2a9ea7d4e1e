"""A workspace on disk, described by a dictionary."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from scip_fresh.files.paths import within
from scip_fresh.indexers.catalog import RECIPES
from scip_fresh.indexers.input_finder import InputFinder
from scip_fresh.indexers.job import Launch
from scip_fresh.indexers.launch import plan_recipe
from scip_fresh.indexers.trace import Trace
from scip_fresh.inputs.sources import own_files
from scip_fresh.inputs.target import Target
from scip_fresh.scip.reader import IndexFile

BY_LANGUAGE = {recipe.language: recipe for recipe in RECIPES}


class Folder:
    """Writes files, and calls the recipes as re-indexing does."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: set[str] = set()
        self.scratch = path / ".scip-fresh" / "run"
        self.output = str(self.scratch / "index.scip")

    def write(self, files: Mapping[str, object], *, ignored: bool = False) -> None:
        """Writes text and bytes as they are, and anything else as JSON."""
        for name, content in files.items():
            if not isinstance(content, bytes):
                content = (content if isinstance(content, str) else json.dumps(content)).encode()
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content)
            if not ignored:
                self.files.add(name)

    def link(self, name: str, target: str) -> None:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).symlink_to(self.path / target)

    def program(self, name: str, script: str = "exit 1") -> str:
        self.write({name: f"#!/bin/sh\n{script}\n"}, ignored=True)
        (self.path / name).chmod(0o755)
        return os.path.normpath(self.path / name)

    def inputs(self, language: str, root: str = "app", top: str = "") -> InputFinder:
        finder = InputFinder(BY_LANGUAGE[language], str(self.path), top, root, self.files)
        finder.run()
        return finder

    def plan(self, language: str, root: str = "") -> Launch:
        recipe = BY_LANGUAGE[language]
        is_source = own_files(Target("", "", root, recipe=recipe), recipe.sources)
        sources = sorted(filter(is_source, (within(root, path) or "" for path in self.files)))
        return plan_recipe(
            recipe,
            str(self.path),
            root,
            files=self.files,
            sources=sources,
            output=self.output,
            scratch=str(self.scratch),
            seen=Trace(),
        )

    def run(self, *argv: str, root: str = "", env: dict[str, str] | None = None) -> None:
        done = subprocess.run(
            argv, cwd=self.path / root, env=env, stdin=subprocess.DEVNULL, capture_output=True
        )
        assert done.returncode == 0, (done.stdout + done.stderr).decode()

    def index(self, language: str, root: str = "") -> dict[str, set[str]]:
        """Runs the real indexer, and returns the symbols that occur in each document."""
        launch = self.plan(language, root)
        assert not launch.notices
        self.scratch.mkdir(parents=True, exist_ok=True)
        for path, text in launch.scratch_files.items():
            Path(path).write_text(text)
        self.run(*launch.argv, root=root, env=launch.env)
        index = IndexFile(self.output)
        assert index.tool.name == BY_LANGUAGE[language].name
        return {
            name: {found[1].decode() for copy in index.decode(name) for found in copy.occurrences}
            for name in index.documents
        }
