"""How many indexers stay warm, and for how long."""

import json
import threading

import psutil
import pytest

from scip_fresh.reindex.update.warm import Indexer, WarmIndexers


class Process:
    """Stands in for the client of a running adapter."""

    memory = 100 << 20
    largest_wave = 1

    def __init__(self):
        self.ended = threading.Event()
        self.close = self.ended.set

    def is_alive(self):
        return not self.ended.is_set()


def use(warm, name, workspace="/work", fits=True, during=lambda: None):
    def start():
        return Indexer(Process(), None)

    with warm.lend((workspace, name), lambda indexer: fits, start, lambda: None) as indexer:
        during()
        return indexer.client


def test_a_third_indexer_replaces_the_least_recently_used():
    warm = WarmIndexers()
    first, second, again, third = (use(warm, name) for name in "abac")
    assert again is first
    assert [each.is_alive() for each in (first, second, third)] == [True, False, True]


def test_an_idle_indexer_ends():
    assert use(WarmIndexers(idle_seconds=0.01), "a").ended.wait(30)


def test_an_indexer_is_replaced_once_it_is_outdated_or_has_swollen():
    warm = WarmIndexers()
    outdated, swollen = use(warm, "a"), use(warm, "a", fits=False)
    swollen.memory = 2 << 30
    assert use(warm, "a") is swollen
    assert not outdated.is_alive() and not swollen.is_alive()


def test_an_indexer_may_grow_for_a_larger_update_than_any_before():
    warm = WarmIndexers()
    process = use(warm, "a")
    process.memory, process.largest_wave = 2 << 30, 500
    assert use(warm, "a").is_alive()
    process.memory, process.largest_wave = 7 << 30, 600
    assert not use(warm, "a").is_alive()


def test_an_indexer_ends_when_its_update_does_not_finish():
    warm = WarmIndexers()
    process = use(warm, "a")
    with pytest.raises(ZeroDivisionError):
        use(warm, "a", during=lambda: 1 / 0)
    assert not process.is_alive()


def test_closing_a_workspace_ends_only_its_indexers_even_one_at_work():
    warm = WarmIndexers()
    other = use(warm, "a", "/other")
    busy = use(warm, "a", during=lambda: warm.close("/work"))
    assert (other.is_alive(), busy.is_alive()) == (True, False)


def test_watch_keeps_one_indexer_for_every_save_and_it_dies_with_watch(project):
    project.run("trust")
    with project.start("watch", "--json", "--reindex", "save") as watch:
        states = (json.loads(line)["details"]["scip"]["state"] for line in watch.stdout)
        assert "fresh" in states
        indexers = set()
        for number in range(2):
            project.write("src/extra.ts", f"export const a = {number}")
            assert "stale" in states and "fresh" in states
            children = psutil.Process(watch.pid).children()
            indexers |= {child for child in children if "harness.js" in "".join(child.cmdline())}
        watch.kill()
    [indexer] = indexers
    _, left = psutil.wait_procs([indexer], timeout=5)
    assert not left or indexer.status() == psutil.STATUS_ZOMBIE
