"""Stamps: the record of what an index was built from, and its format on disk."""

import json
import os
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from scip_fresh.files.digests import digest_bytes
from scip_fresh.files.reading import read_file
from scip_fresh.host.files import relative
from scip_fresh.indexers.catalog import recipe_named
from scip_fresh.inputs.observed import Observed
from scip_fresh.model.coverage import Gap
from scip_fresh.model.names import CACHE, CHOICES, STAMPS
from scip_fresh.model.plain import Plain, fields_of, from_json, to_json
from scip_fresh.model.report import Built
from scip_fresh.model.text import count

FORMAT = 2
MAX_STAMP_BYTES = 1 << 30

_BODY = b'"stamp":'
_Inputs = dict[str, str]
_Count = Annotated[int, Meta(ge=0)]


class StoredScope(Plain):
    """Where an index's inputs lie, beyond what its patterns say."""

    recipe: str | None = None
    """The recipe whose patterns apply."""
    extensions: tuple[str, ...] = ()
    """The source patterns, for an index whose tool has no recipe."""
    files: tuple[str, ...] = ()
    """Configuration that counts whether or not it is ignored, or exists yet."""
    folders: tuple[str, ...] = ()
    """Other projects that this one depends on."""
    environments: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    """The folders whose own sources count even if git ignores them."""
    nested: tuple[str, ...] = ()
    """The markers of the projects inside these folders that the indexer does not enter."""
    imported: tuple[str, ...] = ()
    """More patterns of configuration."""
    traced: bool = False
    """Whether a trace holds the inputs, so that the patterns need only find new sources."""


class Stamp(Plain, dict=True):
    """What one index was built from. Each map goes from a workspace path to a digest."""

    path: str
    index_digest: Annotated[str, Meta(pattern=r"^[0-9a-f]{40}\Z")]
    kind: Literal["scip", "artifact"]
    root: str
    configured: bool
    command: tuple[str, ...]
    tool: str | None
    indexer: _Inputs
    """The indexer's files, and the answers of `indexers.choices`."""
    commit: Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}\Z")] | None
    indexed_at: Annotated[datetime, Meta(tz=True)]
    built: Built
    caveat: str
    scope: StoredScope
    observed: Observed | None
    inputs_digest: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
    sources: _Count
    indexed: _Count
    """How many sources have a document, or nothing to index."""
    gaps: tuple[Gap, ...]
    documents: _Inputs
    others: _Inputs
    """The inputs that are not documents."""
    alternates: _Inputs
    """A second digest that counts as indexed: for CRLF line ends, or `ABSENT` if generated."""

    @cached_property
    def encoded(self) -> bytes:
        """The stamp as one line of JSON."""
        fields = dict(sorted(fields_of(self).items()))
        body = to_json(fields, separators=(",", ":")).encode() + b"}"
        checksum = digest_bytes(body).encode()
        return b'{"format":%d,"checksum":"%b",%b%b' % (FORMAT, checksum, _BODY, body)

    @property
    def adopted(self) -> bool:
        """Returns whether the record rests on the user's word."""
        recipe = recipe_named(self.scope.recipe or "")
        lacks_its_trace = self.observed is None and bool(recipe and recipe.traced)
        return self.built == "adopted" or (self.built == "updated" and lacks_its_trace)

    @property
    def may_have_failed_by_chance(self) -> bool:
        """Returns whether a part failed, with no trace to make the cause an input."""
        return self.observed is None and any(gap.is_failure for gap in self.gaps)


class BadStamp(NamedTuple):
    """Why a stamp cannot be used."""

    identifier: Literal["stamp_unreadable", "stamp_format_newer"]


def stamp_key(index_path: str) -> str:
    """Returns the start of the name of every file that is kept about one index."""
    return digest_bytes(os.fsencode(index_path))[:16]


def stamp_path(index_path: str, index_digest: str) -> str:
    """Returns where the stamp for these bytes of an index lives.

    The digest in the name lets the old and the new stamp stand side by side during a swap.
    """
    return f"{STAMPS}/{stamp_key(index_path)}.{index_digest}.json"


def choice_notes(index_path: str) -> str:
    """Returns where planning notes which Python it chose for an index."""
    return f"{CHOICES}/{stamp_key(index_path)}.json"


def tool_path(workspace: str, file: str) -> str:
    """Returns how a stamp names a file of the indexer. One in the workspace moves with it."""
    near = relative(file, workspace) + "/" * file.endswith("/")
    return file if near.startswith("..") else near


def kept_entry(stamp: Stamp, inputs_digest: str) -> str:
    """Returns where the index of these inputs is kept, if built the way that the stamp records."""
    state = json.dumps([inputs_digest, stamp.command, stamp.root, sorted(stamp.indexer.items())])
    return f"{CACHE}/{stamp_key(stamp.path)}.{digest_bytes(state.encode())}.json"


def read_stamp(path: str) -> Stamp | BadStamp:
    """Reads a stamp, or says why it cannot be used."""
    try:
        return decode_stamp(read_file(path, MAX_STAMP_BYTES))
    except OSError:
        return BadStamp("stamp_unreadable")


def decode_stamp(content: bytes) -> Stamp | BadStamp:
    """Parses a stamp, or says why it cannot be used."""
    try:
        envelope = json.loads(content)
        if envelope["format"] > FORMAT:
            return BadStamp("stamp_format_newer")
        body = slice(content.index(_BODY) + len(_BODY), content.rindex(b"}") + 1)
        if envelope["checksum"] == digest_bytes(memoryview(content)[body]):
            return from_json(Stamp, _MIGRATIONS[envelope["format"]](envelope["stamp"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    return BadStamp("stamp_unreadable")


def _from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had no trace, and only counted the sources that have no document."""
    is_index = fields["kind"] == "scip"
    missing = fields["sources"] - len(fields["documents"]) if is_index else 0
    summary = f"{count(missing, 'file')} had no document when it was built"
    gap: dict[str, object] = {
        "cause": "not_built",
        "count": missing,
        "paths": [],
        "summary": summary,
    }
    return {key: value for key, value in fields.items() if key not in ("adopted", "extent")} | {
        "built": "adopted" if fields["adopted"] else "full",
        "caveat": "",
        "scope": fields["extent"],
        "observed": None,
        "indexed": len(fields["documents"]),
        "gaps": [gap] if missing else [],
    }


_MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {1: _from_format_1, 2: dict}
