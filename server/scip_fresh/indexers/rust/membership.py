"""Says whether a nested crate belongs to a Cargo workspace, and so to that project's index.

Projects are found while looking, when Cargo may not be run. So this reads the two things that
decide it: who has a `[workspace]` table, and what that excludes.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from scip_fresh.files.paths import is_at_or_below, join, parent, upwards

_WORKSPACE = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*(?:\[[ \t]*workspace[ \t]*[.\]]|workspace\.)", re.MULTILINE
)


def is_member(folder: str, read: Callable[[str], bytes | None]) -> bool:
    """Returns whether a workspace in a folder above takes in the crate in this one."""
    if _WORKSPACE.search(read(join(folder, "Cargo.toml")) or b""):
        return False
    for above in upwards(parent(folder)):
        lists = _members_and_exclusions(read(join(above, "Cargo.toml")) or b"")
        if lists is not None:
            named, excluded = (
                any(is_at_or_below(folder, join(above, path)) for path in paths) for paths in lists
            )
            if named or not excluded:
                return True
    return False


@lru_cache(maxsize=16)
def _members_and_exclusions(manifest: bytes) -> tuple[list[str], list[str]] | None:
    """Returns None for a manifest that is no workspace's."""
    if not _WORKSPACE.search(manifest):
        return None
    if b"exclude" not in manifest:
        return [], []
    # The parser takes 5 ms to load, and few workspaces exclude anything.
    from scip_fresh.files.manifests import parse_toml, strings, table, text_of

    workspace = table(parse_toml(text_of(manifest)), "workspace")
    excluded = strings(workspace.get("exclude"))
    # A member outranks an exclusion, but the root package's "." is not meant to.
    members = [path for path in strings(workspace.get("members")) if join("", path)]
    return members if excluded else [], excluded
