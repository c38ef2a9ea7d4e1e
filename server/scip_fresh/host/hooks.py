"""Deals with the environment that git gives to a hook."""

import os

# These name the hook's own repository. Any git that an indexer starts would take them for its own.
REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)


def is_started_by_git() -> bool:
    """Returns whether git started this process. It puts its own folder on its children's PATH."""
    own = os.environ.get("GIT_EXEC_PATH", "")
    return bool(own) and os.path.normpath(own) in map(os.path.normpath, os.get_exec_path())


def drop_repository_variables() -> None:
    """Keeps the hook's repository from every program that this process starts."""
    for name in REPOSITORY_VARIABLES:
        os.environ.pop(name, None)
