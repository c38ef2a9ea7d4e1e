"""Spaces the automatic runs of an index, so that one that fails or never settles cannot loop."""

from dataclasses import dataclass

from scip_fresh.workspace.snapshot import Judgement

_FIRST_WAIT = 30.0
_LONGEST_WAIT = 1800.0
_FREE_RUNS = 3
"""So many runs in a row may be overtaken by edits before the indexer itself is suspected."""


@dataclass
class Retries:
    """The runs since an index was last fresh."""

    ended: float = 0.0
    _built_before: tuple[str, str] | None = None
    _failed: int = 0
    _overtaken: int = 0

    def begin(self, found: Judgement) -> None:
        """Notes the start of a run."""
        self._failed, self._overtaken = self._counts(found)
        self._built_before = _built(found)

    def saw_user(self) -> None:
        """Notes a change that no run can have made."""
        self._overtaken = 0

    def next_run(self, found: Judgement) -> float:
        """Returns the earliest time for another run."""
        failed, overtaken = self._counts(found)
        doublings = min((failed or overtaken - _FREE_RUNS + 1) - 1, 10)
        return self.ended + min(_FIRST_WAIT * 2.0**doublings, _LONGEST_WAIT) * (doublings >= 0)

    def _counts(self, found: Judgement) -> tuple[int, int]:
        """Returns how many runs in a row have failed, and how many left a stale index."""
        if self._built_before is None:
            return 0, 0
        if self._built_before == _built(found):
            return self._failed + 1, self._overtaken
        # An update writes no input, so whatever overtook it was the user's doing.
        return 0, 0 if found.stamp and found.stamp.built == "updated" else self._overtaken + 1


def _built(found: Judgement) -> tuple[str, str]:
    stamp = found.stamp
    return found.index_digest, f"{stamp.inputs_digest} {stamp.indexed_at}" if stamp else ""
