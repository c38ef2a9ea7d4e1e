"""Names an index as its user thinks of it: by its folder and its language."""

import os
import posixpath

from scip_fresh.inputs.target import Target
from scip_fresh.model.text import sanitise

_SPELLINGS = {"typescript": "TypeScript", "cpp": "C and C++", "dotnet": ".NET", "php": "PHP"}


def title_of(target: Target, workspace: str) -> str:
    """Returns a title such as "web (TypeScript)", unless the user has named the index."""
    if target.kind != "scip" or target.name not in ("scip", target.path, f"./{target.path}"):
        return sanitise(target.name, 200)
    file = posixpath.basename(target.path)
    language = target.recipe.language if target.recipe else ""
    return project_title(workspace, target.root, language, "" if _is_usual(file) else file)


def project_title(workspace: str, root: str, language: str, file: str = "") -> str:
    """Returns the title of the index that a project has, or would have."""
    spelled = _SPELLINGS.get(language, language.title())
    remarks = ", ".join(filter(None, (spelled, file)))
    folder = root or folder_title(workspace)
    return sanitise(f"{folder} ({remarks})" if remarks else folder, 200)


def folder_title(folder: str) -> str:
    """Returns the last part of a folder's path."""
    return sanitise(os.path.basename(folder) or folder, 200)


def _is_usual(file: str) -> bool:
    return file.startswith("index.") and file.endswith(".scip")
