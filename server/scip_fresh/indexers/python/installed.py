"""Reads which distributions a site-packages folder holds. It needs no pip, and runs nothing.

None of this is an input. The adapter reads a distribution's record when a document uses it.
"""

import csv
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from importlib.metadata import PathDistribution
from pathlib import Path
from typing import NamedTuple

from scip_fresh.files.reading import names_in
from scip_fresh.files.signatures import sign


class Distribution(NamedTuple):
    """An installed package."""

    name: str
    version: str
    record: str
    """The absolute path of its `.dist-info` or `.egg-info`."""
    files: tuple[str, ...]
    """Its modules, relative to site-packages and with `/` between their parts."""


def distributions_in(folders: Iterable[str]) -> list[Distribution]:
    """Returns what is installed in these folders, in the order in which imports find it."""
    found = (
        _read(os.path.join(folder, name), _signature(os.path.join(folder, name)))
        for folder in folders
        for name in names_in(folder)
        if name.endswith((".dist-info", ".egg-info"))
    )
    return [distribution for distribution in found if distribution]


def owners(distributions: list[Distribution]) -> dict[str, Distribution]:
    """Returns the distribution that owns each module and all below it.

    Several can share a namespace package such as `google`, so that belongs to none of them.
    """
    owned: dict[str, Distribution] = {}
    # A package of stubs describes another distribution, which gives the symbols their name.
    for distribution in sorted(distributions, key=lambda each: each.name.endswith("-stubs")):
        stems = {file.rpartition(".")[0] for file in distribution.files}
        packages = {stem.removesuffix("/__init__") for stem in stems if stem.endswith("/__init__")}
        for stem in sorted(packages | stems):
            if stem.rpartition("/")[0] not in packages:
                module = re.sub(r"^([^/]+)-stubs\b", r"\1", stem).replace("/", ".")
                owned.setdefault(module, distribution)
    return owned


def normalised(name: str) -> str:
    """Returns the form of a distribution's name in which its spellings are equal."""
    return re.sub(r"[-_.]+", "-", name).lower()


def _signature(folder: str) -> tuple[int, ...]:
    """Returns what tells a server when to read a distribution again."""
    return tuple(sign([folder, f"{folder}/METADATA", f"{folder}/RECORD"]))


@lru_cache(maxsize=4096)
def _read(folder: str, _signature: tuple[int, ...]) -> Distribution | None:
    distribution = PathDistribution(Path(folder))
    try:
        fields = distribution.metadata
        name, version = fields.get_all("Name", [""])[0], fields.get_all("Version", [""])[0]
        # `Distribution.files` would look for each file on the disk.
        record = csv.reader((distribution.read_text("RECORD") or "").splitlines())
        files = [row[0] for row in record if row and row[0].endswith((".py", ".pyi"))]
        tops = (distribution.read_text("top_level.txt") or "").split()
    except (OSError, ValueError, TypeError, csv.Error):
        return None
    modules = tuple(file for file in files if not file.startswith(".."))
    # The packages of Linux distributions often come without a RECORD.
    modules = modules or tuple(f"{top}/__init__.py" for top in tops)
    return Distribution(name, version, folder, modules) if name and version else None
