"""Converts between file URIs and paths exactly, whatever bytes a name holds."""

import os
import re
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit


def path_of(uri: str) -> str | None:
    """Returns the path that a `file:` URI names."""
    try:
        parts = urlsplit(uri, allow_fragments=False)
    except ValueError:
        return None
    if parts.scheme != "file":
        return None
    path = os.fsdecode(unquote_to_bytes(parts.path))
    if sys.platform == "win32":
        if parts.netloc.lower() not in ("", "localhost"):
            path = f"//{parts.netloc}{path}"
        elif re.match(r"/\w:", path):
            # VS Code spells a drive in lower case, and other editors and Windows in upper case.
            path = path[1:3].upper() + (path[3:] or "/")
    return None if "\0" in path else os.path.normpath(path)


def uri_of(path: str) -> str:
    """Returns the URI of an absolute path."""
    return Path(os.path.normpath(path)).as_uri()
