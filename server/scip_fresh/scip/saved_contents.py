"""Remembers where the documents of a large index lie, which is slow to find again."""

from scip_fresh.files.memo import recall, remember
from scip_fresh.scip.reader import Contents

_MANY_DOCUMENTS = 2000


def load_contents(index_digest: str) -> Contents | None:
    """Returns the table of contents of the index that has this digest, if it was saved."""
    contents: Contents | None = recall("contents", index_digest)
    return contents


def save_contents(workspace: str, index_digest: str, contents: Contents) -> None:
    """Saves a table of contents, unless the index is small."""
    if len(contents[1]) >= _MANY_DOCUMENTS:
        remember(workspace, "contents", index_digest, contents)
