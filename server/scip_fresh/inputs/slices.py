"""Reads slice files, as the codegenie pipeline writes them."""

import json
import os

from scip_fresh.files.reading import read_file
from scip_fresh.model.names import SLICES
from scip_fresh.model.registry import Slice

MAX_SLICE_BYTES = 64 << 20


def slice_path(name: str) -> str:
    """Returns the workspace path of a check's slice file."""
    return f"{SLICES}/{name}.json"


def read_slice(workspace: str, name: str) -> tuple[Slice, str | None]:
    """Returns the slice and None, or `{}` and why the file is of no use."""
    path = slice_path(name)
    try:
        value = json.loads(read_file(os.path.join(workspace, path), MAX_SLICE_BYTES))
    except FileNotFoundError:
        return {}, f"there is no {path}"
    except OSError as error:
        return {}, f"{path} cannot be read: {error.strerror}"
    except (ValueError, RecursionError) as error:
        return {}, f"{path} is not JSON: {error}"
    if isinstance(value, dict) and value:
        return value, None
    return {}, f"{path} is {'empty' if value == {} else 'not a JSON object'}"
