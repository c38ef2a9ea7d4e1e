"""Decides which indexes a workspace has, and what each is called."""

import os
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from scip_fresh.files.paths import is_outside, join, parent, upwards, within
from scip_fresh.files.reading import paths_in
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.catalog import RECIPES, recipe_named
from scip_fresh.indexers.detection import Project, find_projects
from scip_fresh.indexers.names import has_name
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.inputs.stamp_folder import StampFolder
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.model.names import DEFAULT_INDEX, SCIP_SLICE, SLICE_INDEX
from scip_fresh.scip.reader import UnreadableIndexError, read_project_root, read_tool
from scip_fresh.workspace.config import Config

_DEFAULT_NAMES = {DEFAULT_INDEX, *(f"index.{recipe.language}.scip" for recipe in RECIPES)}


class Plan(NamedTuple):
    """The indexes to judge, and the projects that have none."""

    targets: list[Target]
    projects: list[Project]
    unindexed: list[Project]
    places: dict[str, str]
    """Each folder in which an index is found by its extension, with that index's root."""
    left_behind: tuple[Target, ...] = ()
    """The indexes whose project was deleted, or is on another branch."""


def discover(tree: Tree, config: Config, stamp_folder: StampFolder) -> Plan:
    """Returns the configured, stamped and existing indexes, or `scip` if there are none."""
    projects = _projects_on_disk(tree)
    roots = sorted({"", *(project.root for project in projects)})
    places = {folder: root for root in roots for folder in (root, join(root, ".scip"))}
    stamps = stamp_folder.latest()
    targets = {target.path: target for target in config.targets}
    for path, stamp in stamps.items():
        sound = not (is_outside(path) or is_outside(stamp.root) or "\0" in path + stamp.root)
        if sound and not stamp.configured:
            targets.setdefault(path, Target("", path, stamp.root))
    for folder, root in places.items():
        for path in paths_in(tree.workspace, folder):
            is_new = path.endswith(".scip") and path not in targets
            if is_new and os.path.isfile(tree.absolute(path)):
                ours = path.rpartition("/")[2] in _DEFAULT_NAMES or stamp_folder.knows(path)
                if ours or _is_scip(tree.absolute(path)):
                    targets[path] = Target(
                        "", path, _root_of(tree, path, root, projects), ours=ours
                    )
    if os.path.lexists(tree.absolute(SCIP_SLICE)):
        sliced = targets.get(SLICE_INDEX, Target("", SLICE_INDEX))
        targets[SLICE_INDEX] = sliced._replace(has_slice=True)
    found = [_with_recipe(tree, t, stamps.get(t.path), projects) for t in targets.values()]
    left = {t.path: t for t in found if _is_left_behind(tree, t, stamps.get(t.path))}
    found = _with_bystanders([target for target in found if target.path not in left])
    unindexed = unserved(projects, [target for target in found if target.counts])
    return Plan(named(found), projects, unindexed, places, tuple(named([*left.values()])))


def unserved(projects: list[Project], targets: list[Target]) -> list[Project]:
    """Returns the projects that none of these indexes is for."""
    at_root: dict[str, list[Target]] = {}
    for target in targets:
        at_root.setdefault(target.root, []).append(target)
    known = set(projects)

    def is_served(project: Project) -> bool:
        for top in upwards(project.root):
            # An indexer does not enter a project that is nested in its own, but a command may.
            is_outer = top != project.root and Project(top, project.recipe) in known
            if any(_serves(t, project) for t in at_root.get(top, ()) if t.command or not is_outer):
                return True
        return False

    return [project for project in projects if not is_served(project)]


def placeholder(*, expected: bool) -> Target:
    """Returns the `scip` that is reported missing where there is no index."""
    return Target("scip", DEFAULT_INDEX, expected=expected)


def targets_for(projects: Iterable[Project], existing: list[Target]) -> list[Target]:
    """Returns a new index for each project. A second language gets a file of its own."""
    taken = {target.path for target in existing}
    added = []
    for project in projects:
        path = join(project.root, DEFAULT_INDEX)
        if path in taken:
            path = join(project.root, f"index.{project.recipe.language}.scip")
        taken.add(path)
        added.append(Target("", path, project.root, recipe=project.recipe))
    new = {target.path for target in added}
    return [target for target in named(existing + added) if target.path in new]


def named(targets: list[Target]) -> list[Target]:
    """Names the targets that have no name, and puts `scip` first."""
    names = {target.name for target in targets}
    paths = {target.path for target in targets if not target.name and target.kind == "scip"}
    first = next((path for path in (DEFAULT_INDEX, SLICE_INDEX) if path in paths), None)
    result = []
    for target in targets:
        name = target.name or ("scip" if target.path == first and "scip" not in names else "")
        name = name or (f"./{target.path}" if target.path in names else target.path)
        result.append(target._replace(name=name))
    return sorted(result, key=lambda target: (target.name != "scip", target.name))


def _is_scip(path: str) -> bool:
    try:
        read_tool(path)
    except UnreadableIndexError:
        return False
    return True


def _with_bystanders(targets: list[Target]) -> list[Target]:
    """Beside an index of ours, someone else's counts only if something is built from it."""
    if not any(target.ours and target.kind == "scip" for target in targets):
        return targets
    return [
        target._replace(counts=target.ours or any(other.takes(target) for other in targets))
        for target in targets
    ]


def _projects_on_disk(tree: Tree) -> list[Project]:
    """Git also lists markers that were deleted, or that a sparse checkout leaves out."""
    files = tree.listing.under("")
    listed = tree.listing.files
    while True:
        projects = find_projects(files, tree.read)
        markers = {join(p.root, name) for p in projects for name in p.recipe.markers} & listed
        gone = {marker for marker in markers if not os.path.exists(tree.absolute(marker))}
        if not gone:
            return [project for project in projects if _is_folder(tree, project.root)]
        listed = listed - gone
        files = [path for path in files if path in listed]


def _root_of(tree: Tree, path: str, place: str, projects: list[Project]) -> str:
    """Returns the project below `place` that an index says it was built in, else `place`."""
    try:
        tool = read_tool(tree.absolute(path))
        built_in = unquote(read_project_root(tree.absolute(path))).rstrip("/")
    except UnreadableIndexError:
        return place
    roots = [p.root for p in projects if p.recipe.name == tool.name and within(place, p.root)]
    is_project = any(p.root == place and p.recipe.name == tool.name for p in projects)
    if is_project or built_in.endswith(tree.absolute(place)):
        return place
    return max((root for root in roots if built_in.endswith(f"/{root}")), key=len, default=place)


def _is_left_behind(tree: Tree, target: Target, stamp: Stamp | None) -> bool:
    """Says whether an index outlived its project, which was deleted or is on another branch."""
    if target.configured or target.has_slice or not (stamp and target.root):
        return False
    if not (target.recipe and _is_folder(tree, target.root)):
        return not _is_folder(tree, target.root)
    if any(has_name(path, target.recipe.markers) for path in paths_in(tree.workspace, target.root)):
        return False
    return not any(os.path.exists(tree.absolute(path)) for path in stamp.documents)


def _with_recipe(
    tree: Tree, target: Target, stamp: Stamp | None, projects: list[Project]
) -> Target:
    if target.recipe or target.command or target.kind != "scip":
        return target
    try:
        tool = read_tool(tree.absolute(target.path))
    except UnreadableIndexError:
        return target._replace(recipe=_stamped_recipe(stamp) or _guess(target, projects))
    return target._replace(recipe=recipe_named(tool.name) or _stamped_recipe(stamp))


def _stamped_recipe(stamp: Stamp | None) -> Recipe | None:
    if stamp and stamp.scope.recipe and not stamp.scope.extensions:
        return recipe_named(stamp.scope.recipe)
    return None


def _guess(target: Target, projects: list[Project]) -> Recipe | None:
    """Picks the recipe of an index that is absent or unreadable, from the projects at its root."""
    here = [project.recipe for project in projects if project.root == target.root]
    spelled = [r for r in here if target.path.endswith(f".{r.language}.scip")]
    return next(iter(spelled + here), None)


def _serves(target: Target, project: Project) -> bool:
    if target.kind != "scip":
        return False
    if target.recipe:
        return target.recipe == project.recipe
    return bool(target.command) or target.has_slice or parent(target.path) == project.root


def _is_folder(tree: Tree, path: str) -> bool:
    return "\0" not in path and os.path.isdir(tree.absolute(path))
