"""What one run read, looked for and listed. All paths here are absolute.

Planning records its own look-ups through a `Trace`. What `node/trace.js` saw inside the indexer is
then added to the same one, and `inputs.observing` turns it into a part of the stamp.
"""

import json
import os
from collections import defaultdict
from typing import TypedDict

from scip_fresh.files.digests import UNPROVEN, digest_bytes
from scip_fresh.files.manifests import Key, values_at
from scip_fresh.files.reading import Kind, content_of, kind_of, names_in, names_with

_PRELOAD = os.path.join(os.path.dirname(__file__), "node", "trace.js")


class NodeTrace(TypedDict):
    """What `trace.js` reports."""

    tool: str
    read: dict[str, str]
    keys: dict[str, list[str]]
    kinds: dict[str, Kind]
    listed: list[tuple[str, list[str], bool, list[str]]]
    code: list[str]


class Trace:
    """Answers questions about the disk, and remembers each answer."""

    def __init__(self) -> None:
        self.tools: set[str] = set()
        """The indexers that were traced."""
        self.digests: dict[str, str] = {}
        """Each file that was read. One that changed between two reads is `UNPROVEN`."""
        self.whole: set[str] = set()
        self.used_keys: dict[str, set[Key]] = defaultdict(set)
        """Of a file that is not in `whole`, only these keys were used."""
        self.kinds: dict[str, Kind] = {}
        self.listings: dict[tuple[str, tuple[str, ...], bool], list[str]] = {}
        """The names in a folder, by the endings that matter and whether it was part of a walk."""
        self.code: set[str] = set()
        """The modules that the indexer is made of."""

    def read(self, path: str) -> bytes | None:
        """Returns a file's content, or None if there is none to be had."""
        self.whole.add(path)
        return self._read(path)

    def values(self, path: str, *keys: str) -> list[object]:
        """Returns what a JSON or TOML file holds at these dotted keys. Only they are inputs."""
        split = [tuple(key.split(".")) for key in keys]
        self.used_keys[path].update(split)
        return values_at(path, self._read(path) or b"", split) or [None] * len(keys)

    def is_file(self, path: str) -> bool:
        """Returns whether there is a file here. Its content does not become an input."""
        return self._kind(path) == "file"

    def is_folder(self, path: str) -> bool:
        """Returns whether there is a folder here."""
        return self._kind(path) == "folder"

    def names(self, folder: str, *endings: str) -> list[str]:
        """Returns the names in a folder that end in one of these ways. Only they are inputs."""
        if not self.is_folder(folder):
            return []
        return self.listings.setdefault((folder, endings, False), names_with(folder, endings))

    def add(self, node: NodeTrace) -> None:
        """Takes in what a Node process saw."""
        self.tools.add(node["tool"])
        for path, digest in node["read"].items():
            self._note(path, digest)
        self.whole |= node["read"].keys() - node["keys"].keys()
        for path, keys in node["keys"].items():
            self.used_keys[path].update(tuple(json.loads(key)) for key in keys)
        self.kinds = node["kinds"] | self.kinds
        for folder, endings, deep, names in node["listed"]:
            self.listings.setdefault((folder, tuple(endings), deep), names)
        self.code.update(node["code"])

    def collect(self, folder: str) -> None:
        """Takes in what each process left in the folder that `traced` named."""
        for name in names_in(folder):
            if name.endswith(".json"):
                self.add(json.loads(content_of(os.path.join(folder, name), 1 << 30) or b""))

    def _read(self, path: str) -> bytes | None:
        content = content_of(path) if self.is_file(path) else None
        if content is not None:
            self._note(path, digest_bytes(content))
        return content

    def _kind(self, path: str) -> Kind:
        return self.kinds.setdefault(path, kind_of(path))

    def _note(self, path: str, digest: str) -> None:
        if self.digests.setdefault(path, digest) != digest:
            self.digests[path] = UNPROVEN


def traced(env: dict[str, str], folder: str) -> dict[str, str]:
    """Returns an environment in which a Node indexer leaves its trace in `folder` as it exits."""
    preload = f"--require {json.dumps(_PRELOAD, ensure_ascii=False)}"
    options = f"{env.get('NODE_OPTIONS', '')} {preload}".lstrip()
    return env | {"NODE_OPTIONS": options, "SCIP_FRESH_TRACE": folder}
