"""Plans the process that runs a language's adapter through the harness."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from scip_fresh.files.memo import own_folder
from scip_fresh.host.programs import which
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.model.text import sanitise

ORDER_FILE = "order.json"
GAPS_FILE = "gaps.json"

_FOLDER = Path(__file__).parent


class AdapterJob(TypedDict):
    """The `Job` of `protocol.d.ts`."""

    indexer: str
    root: str
    sources: list[str]
    settings: Mapping[str, object]


class Order(TypedDict):
    """What the harness is told to do."""

    adapter: str
    maker: str
    job: AdapterJob
    output: str
    gaps: str
    compiled: str
    threads: int


def through_adapter(
    job: Job,
    stock: Launch,
    adapter: Path,
    tested_version: str,
    settings: Mapping[str, object],
    node_options: Sequence[str] = (),
    complete: Callable[[Launch], Launch] = lambda stock: stock,
) -> Launch:
    """Returns the launch of an adapter's main module, or `stock` for another indexer version.

    `stock` is also the fallback, and `complete` adds what only the stock program needs. The adapter
    shares its environment, and gets `settings` as JSON.
    """
    recipe = job.recipe
    if job.program.identity:
        start, (indexer, version) = [which("node") or "node"], _installed(job)
    else:
        pinned = f"{recipe.package}@{recipe.npx_version}"
        start = [job.program.path, "--yes", "--package", pinned, "--", "node"]
        indexer, version = recipe.package, recipe.npx_version
    if version != tested_version:
        found = f"this is {sanitise(version)}" if version else "this one's version is unknown"
        caveat = f"always built in full: updates need {recipe.name} {tested_version}, and {found}"
        return complete(stock)._replace(caveat=caveat)
    order_file = os.path.join(job.scratch, ORDER_FILE)
    order: Order = {
        "adapter": str(adapter),
        "maker": _maker(adapter, version),
        "job": {
            "indexer": indexer,
            "root": job.path(),
            "sources": job.sources,
            "settings": settings,
        },
        "output": job.output,
        "gaps": os.path.join(job.scratch, GAPS_FILE),
        "compiled": own_folder(job.workspace, "compiled") or "",
        "threads": 1,
    }
    return stock._replace(
        argv=[*start, *node_options, str(_FOLDER / "harness.js"), order_file],
        scratch_files={**stock.scratch_files, order_file: json.dumps(order)},
        fallback=lambda: complete(stock),
    )


def order_of(launch: Launch) -> Order | None:
    """Returns what a launch tells the harness, or None if it runs no adapter."""
    if os.path.basename(launch.argv[-1]) != ORDER_FILE or not launch.fallback:
        return None
    order: Order = json.loads(launch.scratch_files[launch.argv[-1]])
    return order


def with_threads(launch: Launch, threads: int) -> Launch:
    """Returns a launch whose adapter, if it has one, may use so many threads."""
    if order := order_of(launch):
        order["threads"] = threads
        files = {**launch.scratch_files, launch.argv[-1]: json.dumps(order)}
        return launch._replace(scratch_files=files)
    return launch


def _installed(job: Job) -> tuple[str, str]:
    """Returns the folder and the version of the program's package. Both are empty if unknown."""
    for file in job.program.identity:
        if os.path.basename(file) != "package.json":
            continue
        try:
            manifest = json.loads(Path(file).read_bytes())
            if manifest["name"] == job.recipe.package:
                return os.path.dirname(os.path.realpath(file)), str(manifest["version"])
        except (OSError, ValueError, LookupError, TypeError):
            continue
    return "", ""


def _maker(adapter: Path, version: str) -> str:
    """Identifies the code that makes documents. Two makers' documents must never be mixed."""
    digest = hashlib.sha256(version.encode())
    for script in (_FOLDER / "documents.js", *sorted(adapter.parent.glob("*.js"))):
        digest.update(script.read_bytes())
    return digest.hexdigest()[:16]
