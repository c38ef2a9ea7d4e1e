"""Finds a project's compilation databases, which builds write into a folder of their own."""

import glob
import os
import re

from scip_fresh.files.reading import names_in
from scip_fresh.indexers.cpp import DATABASE, RECIPE


def databases(folder: str) -> list[str]:
    """Returns the databases on disk, relative to the project's folder and the nearest first."""
    is_build_folder = re.compile(RECIPE.build_folders).fullmatch
    found = (
        path.replace(os.sep, "/")
        for name in filter(is_build_folder, names_in(folder))
        for depth in ("", "*/", "*/*/")
        for path in sorted(glob.glob(f"{glob.escape(name)}/{depth}{DATABASE}", root_dir=folder))
    )
    return [DATABASE, *found] if os.path.isfile(os.path.join(folder, DATABASE)) else [*found]
