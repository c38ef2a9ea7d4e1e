"""Draws changes, and holds `check` against a forced rebuild after each one.

CHANGES and SEED in the environment make a run longer, or another.
"""

import json
import os
import random
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from scip_fresh import check_workspace
from tests.support.repos import Repo

# A stale verdict needs no rebuild to be safe, so most such changes are undone to save the time.
_UNDONE = 0.6


class Link(NamedTuple):
    target: str


def put(repo, name, content):
    """Makes a path hold text, JSON or a link, or with None, nothing."""
    path = repo / name
    if path.is_symlink() or path.is_file():
        path.unlink()
    elif path.is_dir():
        shutil.rmtree(path)
    if any(above.is_symlink() and not above.exists() for above in path.parents):
        return
    if isinstance(content, Link):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(content.target)
    elif content is not None:
        repo.write(name, content if isinstance(content, str) else json.dumps(content))


def project(path, files):
    """Returns a committed repository."""
    repo = Repo.create(path, {}, commit=False)
    for name, content in files.items():
        put(repo, name, content)
    repo.commit()
    return repo


def hold_fresh_against_rebuilds(path, versions, changes, index="index.scip", read=Path.read_bytes):
    """`versions` gives each path the contents that it may take, and it starts with the first.

    `read` gives what is compared, for an indexer that does not write the same bytes twice.
    """
    draw = random.Random(os.environ.get("SEED", "0"))
    now = {name: choices[0] for name, choices in versions.items()}
    repo = project(path, now)
    repo.reindex()
    history, tally = [], Counter()
    for _ in range(int(os.environ.get("CHANGES", changes))):
        name = draw.choice([name for name, choices in versions.items() if len(choices) > 1])
        was, now[name] = (
            now[name],
            draw.choice([each for each in versions[name] if each != now[name]]),
        )
        put(repo, name, now[name])
        if draw.random() < 0.2:
            repo.commit()
        history.append((name, now[name]))
        [details] = check_workspace(repo.path).details.values()
        vouched = details.state == "fresh" or details.incomplete
        if not vouched and draw.random() < _UNDONE:
            now[name] = was
            put(repo, name, was)
            history.append((name, was))
            tally["stale"] += 1
            continue
        before = read(repo / index)
        done = repo.run("reindex", "--force")
        assert done.returncode in (0, 1) and "once more" not in done.stderr, (history, done)
        same = read(repo / index) == before
        assert same or not vouched, history
        tally["fresh" if vouched else f"stale for nothing: {name}" if same else "stale"] += 1
    print(dict(sorted(tally.items())))
    return tally
