"""What a tree remembers of look-ups and listings never hides a change from a later stamp."""

import pytest

from scip_fresh.files.tree import Tree
from scip_fresh.inputs.observed import ListedFolder, Observed
from scip_fresh.inputs.observed_changes import ObservedChanges

SOUGHT = [f"lib/deep/{name}.ts" for name in ("Upper", "é", *"abcdefgh")]
OBSERVED = Observed(
    entries=dict.fromkeys(SOUGHT, ""),
    listings=(ListedFolder("types", (".d.ts",), True, ("old.d.ts",)),),
    manifests={},
    code={},
    endings=(".ts",),
    folders_are_modules=False,
)


@pytest.fixture
def tree(tmp_path):
    for name in ("lib/deep/other.txt", "types/old.d.ts"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    tree = Tree(str(tmp_path))
    tree.rescan()
    assert changed_in(tree) == []
    return tree


def changed_in(tree):
    return list(ObservedChanges(tree, OBSERVED).changes(()))


@pytest.mark.parametrize("path", [*SOUGHT[:3], "types/new.d.ts"])
@pytest.mark.parametrize("told_by", ["a file's event", "a folder's event", "a scan"])
def test_a_file_that_arrives_while_no_index_follows_it_is_seen(tree, tmp_path, path, told_by):
    (tmp_path / path).touch()
    if told_by == "a scan":
        tree.rescan()
    elif told_by == "a file's event":
        tree.absorb([path], [], bool)
    else:
        tree.absorb([], [path.partition("/")[0]], bool)
    assert changed_in(tree) == [path]
