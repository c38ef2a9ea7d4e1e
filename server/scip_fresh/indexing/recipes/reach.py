"""Finds the inputs of a project that lie outside its folder, or that git ignores."""

from collections.abc import Collection
from typing import NamedTuple

from scip_fresh.evidence.paths import join, parent
from scip_fresh.indexing.recipes.catalog import Recipe
from scip_fresh.indexing.recipes.links import builds, cargo, node, packages, python, tsconfig
from scip_fresh.indexing.recipes.paths import has_name, is_within
from scip_fresh.indexing.recipes.survey import Reader, Survey

# Each of these is given the markers with its names.
_MARKER_READERS: dict[tuple[str, ...], Reader] = {
    ("package.json",): node.read_package,
    ("tsconfig.json", "jsconfig.json"): tsconfig.read_tsconfig,
    ("Cargo.toml",): cargo.read_manifest,
    ("go.mod",): packages.read_go_module,
    ("Gemfile",): packages.read_gemfile,
    ("composer.json",): packages.read_composer,
    ("pubspec.yaml",): packages.read_pubspec,
    ("*.sln", "*.csproj", "*.vbproj"): builds.read_msbuild,
    ("pom.xml",): builds.read_pom,
    ("*.gradle", "*.kts"): builds.read_gradle,
}
# Each of these is given a whole folder: the project's, then each one that it depends on.
_FOLDER_READERS: dict[str, Reader] = {
    "typescript": node.read_sources,
    "python": python.read_folder,
    "rust": cargo.read_sources,
    "cpp": builds.read_compile_commands,
}


class Reach(NamedTuple):
    """What a project's index depends on, besides the files that its recipe's patterns match."""

    # Inputs whether or not git ignores them, and whether or not they exist yet.
    files: frozenset[str]
    # Other folders whose sources the project uses.
    folders: frozenset[str]
    # Folders that are, or may become, its Python virtual environment.
    environments: frozenset[str]
    # Where its imports would find a generated file. These are inputs if git would ignore them.
    awaited: frozenset[str]


def find_reach(
    recipe: Recipe, workspace: str, top: str, root: str, files: Collection[str]
) -> Reach:
    """Follows the manifests of the project in `root`. Looks in no ancestor above `top`."""
    survey = Survey(recipe, workspace, top, root, files)
    survey.run(_enter)

    def needs_naming(path: str) -> bool:
        # A malformed manifest can name a folder where a file belongs.
        return not survey.is_ordinary_source(path) and not survey.is_folder(path)

    def is_nested(folder: str) -> bool:
        return any(other != folder and is_within(folder, other) for other in survey.folders)

    return Reach(
        frozenset(filter(needs_naming, survey.files)),
        frozenset(folder for folder in survey.folders if not is_nested(folder)),
        frozenset(survey.environments),
        frozenset(survey.awaited),
    )


def _enter(survey: Survey, folder: str) -> None:
    markers = survey.markers(folder)
    for holder in {*survey.upwards(folder), *map(parent, markers)}:
        survey.files.update(join(holder, name) for name in survey.recipe.local_state)
    for names, reader in _MARKER_READERS.items():
        for path in markers:
            if has_name(path, names):
                survey.visit(reader, path)
    if folder_reader := _FOLDER_READERS.get(survey.recipe.language):
        folder_reader(survey, folder)
