"""The registry of freshness checks. The code that dispatches names no kind of index."""

from collections.abc import Callable, KeysView, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from scip_fresh.model.names import CHECK_FAILED
from scip_fresh.model.verdicts import Fresh, IndexFreshness, Stale, cannot_tell

Slice = dict[str, object]
Check = Callable[[Slice, str], IndexFreshness]
Gather = Callable[[Path], Slice | None]
_Function = TypeVar("_Function", bound=Check)


class FreshnessRegistryError(Exception):
    """A name was registered twice, or is not registered."""


class Registration(NamedTuple):
    """A check, with how its slice is gathered and which files that reads."""

    check: Check
    gather: Gather | None
    watch: tuple[str, ...]


class FreshnessRegistry:
    """Maps the name of each kind of index to the pure function that judges it."""

    def __init__(self) -> None:
        self._registrations: dict[str, Registration] = {}

    def register(
        self, name: str, *, gather: Gather | None = None, watch: Sequence[str] = ()
    ) -> Callable[[_Function], _Function]:
        """Returns a decorator that registers a check under `name`.

        `gather` makes the slice from the workspace's path, or returns None where the check does
        not apply. `watch` holds gitignore-style patterns of the files that it reads.
        """

        def decorate(check: _Function) -> _Function:
            if taken := self._registrations.get(name):
                raise FreshnessRegistryError(
                    f"The check {name!r} is registered twice: by {_origin(taken.check)} and by "
                    f"{_origin(check)}. Give one of them another name."
                )
            patterns = (watch,) if isinstance(watch, str) else tuple(watch)
            self._registrations[name] = Registration(check, gather, patterns)
            return check

        return decorate

    def registered_names(self) -> KeysView[str]:
        """Returns the names: a set, in registration order."""
        return dict(self._registrations).keys()

    def registration(self, name: str) -> Registration:
        """Returns what is registered under `name`."""
        if name not in self._registrations:
            raise FreshnessRegistryError(f"No check is registered as {name!r}.")
        return self._registrations[name]

    def dispatch_one(self, name: str, slices: Mapping[str, Slice], head: str) -> IndexFreshness:
        """Runs one check on its slice. A check that fails gives an `IndexerError`."""
        check = self.registration(name).check
        try:
            verdict: object = check(slices.get(name) or {}, head)
        except (Exception, SystemExit) as error:
            return failed(name, error)
        return verdict if isinstance(verdict, Fresh | Stale) else failed(name, TypeError())

    def dispatch_all(self, slices: Mapping[str, Slice], head: str) -> dict[str, IndexFreshness]:
        """Runs every check, in registration order."""
        return {name: self.dispatch_one(name, slices, head) for name in self._registrations}


default_freshness_registry = FreshnessRegistry()
register_index_freshness_check = default_freshness_registry.register


def failed(name: str, error: BaseException) -> Stale:
    """Returns the verdict of a check that raised."""
    return cannot_tell(f"{CHECK_FAILED}{name}_{type(error).__name__}")


def _origin(check: Check) -> str:
    return f"{check.__module__}.{getattr(check, '__qualname__', check)}"
