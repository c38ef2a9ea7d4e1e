"""Threads share the full run of a monorepo, and leave no sign of it in the index or its inputs."""

import json

import pytest

from scip_fresh.indexers.node.launch import order_of, with_threads
from scip_fresh.indexers.trace import Trace
from scip_fresh.indexers.typescript import RECIPE
from scip_fresh.reindex.update.client import Client
from tests.indexers.typescript.indexed import tsconfig
from tests.support.repos import Repo
from tests.support.updating import Updating

PACKAGES = "abc"


@pytest.fixture
def repo(tmp_path):
    files = {"package.json": "{}", ".gitignore": "node_modules"}
    for package in PACKAGES:
        files |= {f"{package}/{n}.ts": "import { x } from 'used'\nx.length" for n in range(110)}
        files[f"{package}/tsconfig.json"] = json.dumps(tsconfig())
        files[f"{package}/node_modules/used/package.json"] = json.dumps({"name": package})
        files[f"{package}/node_modules/used/index.d.ts"] = "export const x: string"
    return Repo.create(tmp_path / "repo", files)


def test_threads_give_the_index_the_gaps_and_the_inputs_of_one_thread(repo, tmp_path):
    updating = Updating(repo.path, RECIPE, tmp_path / "scratch")
    for package in PACKAGES:
        repo.write(f"{package}/deep.ts", f"export const sum = {' + '.join(['1'] * 4000)}")

    def run(threads):
        launch, seen = with_threads(updating.plan(), threads), Trace()
        client, order = Client(launch, str(repo.path)), order_of(launch)
        try:
            seen.add(client.index_all(order))
        finally:
            client.close()
        with open(order["output"], "rb") as index, open(order["gaps"], "rb") as gaps:
            read = {path: each for path, each in seen.digests.items() if str(repo.path) in path}
            return index.read(), json.load(gaps), read, seen.used_keys

    alone = run(1)
    assert [gap["paths"] for gap in alone[1]] == [[f"{package}/deep.ts"] for package in PACKAGES]
    assert run(3) == alone


def test_what_any_thread_read_is_an_input(repo):
    repo.reindex()
    assert repo.expect("fresh")["summary"] == "up to date with 330 files"
    for package in PACKAGES:
        used = f"{package}/node_modules/used"
        repo.write(f"{used}/index.d.ts", "export const x: string[]")
        assert [each["path"] for each in repo.expect("digest_mismatch")["changes"]] == [used]
        repo.write(f"{used}/index.d.ts", "export const x: string")
