"""Asks `cargo metadata` which crates a workspace was built from."""

import glob
import os
import re
from collections.abc import Iterator

from scip_fresh.files.manifests import Table, items, strings, table, text_of
from scip_fresh.files.reading import content_of
from scip_fresh.host.files import relative
from scip_fresh.indexers.build_report import BuildReport, FinishedRun, gaps_of, json_objects
from scip_fresh.indexers.job import Job
from scip_fresh.model.coverage import ReportedGap

_HOST = re.compile(r"^host: (\S+)", re.MULTILINE)
_WATCHED = re.compile(r"^cargo::?rerun-if-changed=(.+?)\r?$", re.MULTILINE)
_NOT_FOR_DEPENDENTS = frozenset({"bin", "test", "bench", "example", "custom-build"})


def build_report(job: Job, cargo: str, run: FinishedRun) -> BuildReport | None:
    """Returns the crates that are not downloaded, and the files that their build scripts watch."""
    host = _HOST.search(run.ask([cargo, "--version", "--verbose"]) or "")
    if not host:
        return None
    # Without the filter, Cargo downloads the dependencies of every other platform.
    answer = run.ask([cargo, "metadata", "--format-version=1", f"--filter-platform={host[1]}"])
    metadata = next(json_objects(answer or ""), None)
    if metadata is None:
        return _without_dependencies()
    trees, files, roots = set(), set(), set()
    for package in map(table, items(metadata["packages"])):
        if package["source"] is not None:
            continue
        is_member = package["id"] in strings(metadata["workspace_members"])
        files.add(str(package["manifest_path"]))
        for target in map(table, items(package["targets"])):
            source, kinds = str(target["src_path"]), strings(target["kind"])
            if "custom-build" in kinds:
                files.update([source, *_watched(job, package, str(metadata["target_directory"]))])
            elif is_member or _NOT_FOR_DEPENDENTS.isdisjoint(kinds):
                trees.add(os.path.dirname(source))
                roots.add(relative(source, job.path()))
    failed = roots.intersection(run.missing)
    left_out = set(run.missing) - failed
    gaps = [
        *gaps_of("project_failed", failed, "rust-analyzer loaded no crate for {files}"),
        *gaps_of(
            "not_built", left_out, "the crates, with their default features, leave out {files}"
        ),
    ]
    return BuildReport(trees=trees, files=files, gaps=gaps)


def _without_dependencies() -> BuildReport:
    """rust-analyzer carries on with the workspace's own crates when Cargo cannot get the rest."""
    home = os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo")
    summary = "dependencies are not installed, or cannot be resolved: run cargo fetch"
    return BuildReport(
        is_complete=False,
        files=[os.path.join(home, ".global-cache")],  # Cargo notes each download here.
        gaps=[ReportedGap(cause="dependencies_missing", paths=[], summary=summary)],
    )


def _watched(job: Job, package: Table, build_folder: str) -> Iterator[str]:
    """Yields the files that a package's build script told Cargo to watch, on its latest run."""
    outputs = glob.glob(
        f"{glob.escape(build_folder)}/debug/build/{package['name']}-{'?' * 16}/output"
    )
    folder = os.path.dirname(str(package["manifest_path"]))
    for output in sorted(outputs, key=os.path.getmtime)[-1:]:
        for name in _WATCHED.findall(text_of(content_of(output))):
            path = os.path.normpath(os.path.join(folder, name))
            if os.path.isdir(path):
                prefix = relative(path, job.workspace) + "/"
                yield from (f"{job.workspace}/{p}" for p in job.files if p.startswith(prefix))
            # A script that embeds the commit id watches `.git`, and changes no name by that.
            elif ".git" not in path.split(os.sep):
                yield path
