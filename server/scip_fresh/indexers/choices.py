"""What planning asks of the process's environment. Each answer is an input of the index.

A stamp holds the answers beside the digests of the indexer's files, since both say which tools
made the index. A check asks the same questions again, which runs nothing.
"""

import os
from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from scip_fresh.files.paths import is_outside
from scip_fresh.files.reading import content_of, names_in
from scip_fresh.host.files import relative
from scip_fresh.indexers.python.interpreter import Interpreters

PYTHON = "the Python on PATH"
IMPORT_PATH = "PYTHONPATH"
USER_SITE = "user site "
"""Followed by the folder for a user's own packages. Any other question is a variable's name."""

_KEY = "environment:"


class Choices:
    """Answers for one project, and remembers each answer."""

    def __init__(self, workspace: str, root: str, notes_file: str | None = None) -> None:
        self._workspace = workspace
        self._folder = os.path.normpath(os.path.join(workspace, root))
        self._notes_file = notes_file
        self.answers: dict[str, str] = {}
        """By the keys that a stamp has for them."""

    @cached_property
    def interpreters(self) -> Interpreters:
        """Which Python is used where the project has no virtual environment."""
        return Interpreters(self._folder, self._old_notes)

    def import_path(self) -> list[str]:
        """Returns what PYTHONPATH adds, as absolute paths."""
        given = filter(None, os.environ.get(IMPORT_PATH, "").split(os.pathsep))
        paths = (os.path.normpath(os.path.join(self._folder, entry)) for entry in given)
        return list(filter(os.path.exists, paths))

    def record(self, *questions: str) -> None:
        """Makes the present answers to these questions inputs."""
        self.answers |= {_KEY + question: self._answer(question) for question in questions}

    def new_notes(self) -> bytes | None:
        """Returns what the notes file must hold after this plan, unless it does already."""
        notes = self.interpreters.notes() if has_answer(self.answers, PYTHON) else None
        return None if notes == self._old_notes else notes

    def changes_since(
        self, recorded: Mapping[str, str], sought: Callable[[], Collection[str] | None]
    ) -> list[str]:
        """Returns a clause for each recorded answer that would now be another, and would matter.

        `sought` gives each path that the indexer read or looked for, if all of them are known.
        """
        clauses = []
        for key, was in recorded.items():
            question = key.removeprefix(_KEY)
            if key == question or (now := self._answer(question)) == was:
                continue
            if question == PYTHON and not now:
                continue  # Where no Python is to be found, nothing says that the index is stale.
            if question == IMPORT_PATH and (paths := sought()) is not None:
                modules = {_module_of(path.rpartition("/")[2]) for path in paths} - {""}
                if self._offering(was, modules) == self._offering(now, modules):
                    continue
            clauses.append(_describe(question, was, now))
        return clauses

    def _offering(self, import_path: str, modules: set[str]) -> list[str]:
        """Returns those folders of an answer in which one of these modules could be found."""
        return [
            folder
            for folder in filter(None, import_path.split(os.pathsep))
            if modules.intersection(
                map(_module_of, names_in(os.path.join(self._workspace, folder)))
            )
        ]

    @cached_property
    def _old_notes(self) -> bytes | None:
        return content_of(self._notes_file) if self._notes_file else None

    def _answer(self, question: str) -> str:
        if question == PYTHON:
            return (identity := self.interpreters.identity()) and self._spell(identity)
        if question == IMPORT_PATH:
            return os.pathsep.join(dict.fromkeys(map(self._spell, self.import_path())))
        if question.startswith(USER_SITE):
            usual = os.path.expanduser(question.removeprefix(USER_SITE))
            site = os.environ.get("PYTHONUSERBASE") or usual
            return site if os.path.isdir(site) and not os.environ.get("PYTHONNOUSERSITE") else ""
        return os.environ.get(question, "")

    def _spell(self, path: str) -> str:
        """What lies in the workspace moves with it."""
        real = os.path.realpath(path)
        near = relative(real, os.path.realpath(self._workspace))
        return real if is_outside(near) else near or "."


def has_answer(recorded: Mapping[str, str], question: str) -> bool:
    """Returns whether the answer to this question is an input."""
    return _KEY + question in recorded


def files_among(recorded: Mapping[str, str]) -> dict[str, str]:
    """Returns the digests of the indexer's files, without the answers that stand beside them."""
    return {key: digest for key, digest in recorded.items() if not key.startswith(_KEY)}


def _module_of(name: str) -> str:
    return name.partition(".")[0].removesuffix("-stubs")


def _describe(question: str, was: str, now: str) -> str:
    subject = "the folder of user packages" if question.startswith(USER_SITE) else question
    return f"{subject} changed (from {was or 'none'} to {now or 'none'})"
