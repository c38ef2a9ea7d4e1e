"""Update follows update through the real indexers, and the index never drifts from a full run's.

`UPDATES=500` makes that many in a row.
"""

import os
import random
import shutil

import pytest

from tests.support.drawn_edits import PYTHON, TYPESCRIPT, draw_edit, first_versions
from tests.support.navigation import navigation_differences
from tests.support.repos import Repo

UPDATES = int(os.environ.get("UPDATES", "24"))
COMPARED_EVERY = max(8, UPDATES // 25)
COLD_EVERY = COMPARED_EVERY + 5


@pytest.mark.timeout(20 * UPDATES)
@pytest.mark.parametrize("project", [TYPESCRIPT, PYTHON], ids=["typescript", "python"])
def test_drawn_edits_navigate_the_same_as_a_full_run(tmp_path, session, project):
    repo, draw = Repo.create(tmp_path / "repo", first_versions(project)), random.Random(UPDATES)
    session.reindex(repo)
    for number in range(1, UPDATES + 1):
        draw_edit(draw, project, repo)
        if number % COLD_EVERY == 0:
            session.warm.close()
        session.said.clear()
        details = session.reindex(repo)
        assert details.state == "fresh", (number, details.summary)
        assert session.said[0].startswith(("Updated", "Restored")), (number, session.said)
        if number % COMPARED_EVERY == 0 or number == UPDATES:
            # The full run takes place in a copy, so that the chain of updates is never broken.
            twin = Repo(shutil.copytree(repo.path, tmp_path / "twin"))
            twin.reindex("--force")
            assert navigation_differences(repo / "index.scip", twin / "index.scip") == [], number
            shutil.rmtree(twin.path)
