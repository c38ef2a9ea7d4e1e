"""Re-indexes several projects at once, as far as cores and memory allow."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from scip_fresh.files.paths import within
from scip_fresh.files.tree import Tree
from scip_fresh.inputs.target import Target
from scip_fresh.model.text import some_of
from scip_fresh.reindex.runner import Control
from scip_fresh.workspace.workspace import Workspace

# A guess at an indexer's peak, which is a little above what the two Node indexers take.
_BYTES_TO_START = 768 << 20
_BYTES_FOR_EACH_FILE = 1 << 20
_MOST_BYTES = 6 << 30
_MOST_THREADS = 4
"""Each loads the same libraries again, so more of them gain little."""
_TICK = 0.1


def run_together(
    workspace: Workspace,
    targets: Sequence[Target],
    control: Control,
    work: Callable[[Workspace, Target, Control], None],
) -> None:
    """Calls `work` for each target on other threads. A target waits for earlier ones it needs."""
    cores, spare = _cores(), _spare_memory()
    memory = {target: _memory_for(workspace.tree, target) for target in targets}
    waiting = list(targets)
    running: dict[Future[None], Target] = {}
    shared = _Shared(control)

    own = threading.local()

    def work_in_a_copy(target: Target) -> None:
        if not hasattr(own, "workspace"):
            own.workspace = Workspace(*workspace.copy_scan())
        work(own.workspace, target, shared.control)

    def start_what_can(threads: ThreadPoolExecutor) -> None:
        for target in list(waiting):
            others = list(running.values())
            if len(others) >= cores:
                return
            has_room = not others or sum(memory[each] for each in (target, *others)) <= spare
            ahead = others + waiting[: waiting.index(target)]
            if has_room and not any(_clash(target, each) for each in ahead):
                waiting.remove(target)
                running[threads.submit(work_in_a_copy, target)] = target

    with ThreadPoolExecutor(cores, "reindex") as threads:
        try:
            while running or waiting:
                start_what_can(threads)
                for done in wait(running, _TICK, FIRST_COMPLETED).done:
                    del running[done]
                    done.result()
                if control.cancel.is_set():
                    waiting.clear()
                shared.report([target.name for target in running.values()])
        except BaseException:
            control.cancel.set()  # Ctrl-C reaches only this thread.
            raise


def threads_for(tree: Tree, target: Target) -> int:
    """Returns how many copies of an indexer may share a run that has the machine to itself."""
    return max(1, min(_cores(), _MOST_THREADS, _spare_memory() // _memory_for(tree, target)))


class _Shared:
    """Makes the messages and the progress of several runs read as those of one."""

    def __init__(self, control: Control) -> None:
        self._front = control
        self._lock = threading.Lock()
        self._started = time.monotonic()
        self._last_line: str | None = None
        self.control = control._replace(say=self._say, progress=self._note)

    def report(self, names: list[str]) -> None:
        """Tells the front how things stand, once any indexer has started."""
        if names and self._last_line is not None:
            with self._lock:
                elapsed = time.monotonic() - self._started
                self._front.progress(some_of(names), elapsed, self._last_line)

    def _say(self, message: str) -> None:
        with self._lock:
            self._front.say(message)

    def _note(self, name: str, elapsed: float, last_line: str) -> None:
        self._last_line = last_line


def _clash(one: Target, other: Target) -> bool:
    """Returns whether one is built from the other, or may write files in the other's folder."""
    if one.takes(other) or other.takes(one):
        return True
    writes = any(each.command or not each.recipe or each.recipe.writes for each in (one, other))
    nested = within(one.root, other.root) or within(other.root, one.root)
    return writes and bool(one.root == other.root or nested)


def _memory_for(tree: Tree, target: Target) -> int:
    files = sum(1 for _ in tree.listing.under(target.root))
    return min(_BYTES_TO_START + files * _BYTES_FOR_EACH_FILE, _MOST_BYTES)


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _spare_memory() -> int:
    import psutil  # It takes 15 ms to load, and only a run needs it.

    spare: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # A container's limit may be far below the machine's.
        spare = min(spare, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return spare
