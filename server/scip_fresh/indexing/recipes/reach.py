"""Finds the inputs of a project that lie outside its folder, or that git ignores."""

from collections.abc import Collection
from typing import NamedTuple

from scip_fresh.indexing.recipes.catalog import Recipe
from scip_fresh.indexing.recipes.environments import environment_candidates
from scip_fresh.indexing.recipes.links import cargo, node, others, python
from scip_fresh.indexing.recipes.paths import basename, has_name, is_within, join, parent
from scip_fresh.indexing.recipes.survey import Reader, Survey

# Each of these is given a whole folder: the project's, then each one that it depends on.
_FOLDER_READERS: dict[str, Reader] = {
    "typescript": node.read_folder,
    "python": python.read_folder,
}
# Each of these is given the markers with its names.
_MARKER_READERS: dict[tuple[str, ...], Reader] = {
    ("Cargo.toml",): cargo.read_manifest,
    **others.READERS,
}


class Reach(NamedTuple):
    """What a project's index depends on, besides the files that its recipe's patterns match."""

    # Inputs whether or not git ignores them, and whether or not they exist yet.
    files: frozenset[str]
    # Other folders whose sources the project uses.
    folders: frozenset[str]
    # Folders that are, or may become, its Python virtual environment.
    environments: frozenset[str]


def find_reach(
    recipe: Recipe, workspace: str, top: str, root: str, files: Collection[str]
) -> Reach:
    """Follows the manifests of the project in `root`. Looks in no ancestor above `top`."""
    survey = Survey(recipe, workspace, top, root, files)
    survey.finish(_enter)
    outermost = {
        folder
        for folder in survey.folders
        if not any(is_within(folder, other) for other in survey.folders - {folder})
    }
    environments = (
        environment_candidates(workspace, top, root) if recipe.language == "python" else []
    )
    # A malformed manifest can name a folder where a file belongs.
    inputs = {path for path in survey.files if basename(path) and not survey.is_folder(path)}
    return Reach(frozenset(inputs), frozenset(outermost), frozenset(environments))


def _enter(survey: Survey, folder: str) -> None:
    markers = survey.markers(folder)
    for holder in {*survey.upwards(folder), *map(parent, markers)}:
        survey.files.update(join(holder, name) for name in survey.recipe.local_state)
    for names, reader in _MARKER_READERS.items():
        for path in sorted(markers):
            if has_name(path, names):
                survey.visit(reader, path)
    if folder_reader := _FOLDER_READERS.get(survey.recipe.language):
        folder_reader(survey, folder)
