"""Finds the environments whose package lists are inputs of an index that was not traced."""

from scip_fresh.files.paths import join
from scip_fresh.files.reading import names_with
from scip_fresh.indexers.input_finder import InputFinder

_USUAL_NAMES = (".venv", "venv")


def read_folder(finder: InputFinder, folder: str) -> None:
    """Takes in the folders that are, or may become, the project's virtual environment."""
    for above in finder.upwards(folder):
        names = *_USUAL_NAMES, *names_with(finder.absolute(above), ("/pyvenv.cfg",))
        finder.environments.update(join(above, name) for name in names)
    # Even an empty environment hides the system's packages, and it fixes Python's version.
    finder.files.update(join(each, "pyvenv.cfg") for each in finder.environments)
