"""How long an index waits between automatic runs."""

from scip_fresh.model.verdicts import cannot_tell
from scip_fresh.monitor.retries import Retries
from scip_fresh.workspace.snapshot import Judgement


def waits(index_digests):
    """Returns the wait after each run, given the index that each left, which was still stale."""
    retries, found = Retries(), Judgement("scip", "index.scip", cannot_tell("config_invalid"), "")
    for digest in index_digests:
        retries.begin(found)
        found = found._replace(index_digest=digest)
        yield retries.next_run(found)


def test_the_wait_after_a_failure_doubles_up_to_half_an_hour():
    assert list(waits([""] * 8)) == [30, 60, 120, 240, 480, 960, 1800, 1800]


def test_an_indexer_that_keeps_changing_its_inputs_is_slowed_down():
    assert list(waits("abcde")) == [0, 0, 30, 60, 120]
