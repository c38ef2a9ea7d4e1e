"""Asks `go list` which packages a module was built from."""

import os
import re

from scip_fresh.files.manifests import Table, items, strings, table
from scip_fresh.host.files import relative
from scip_fresh.host.programs import which
from scip_fresh.indexers.build_report import BuildReport, FinishedRun, gaps_of, json_objects
from scip_fresh.indexers.job import Job
from scip_fresh.model.coverage import ReportedGap
from scip_fresh.model.text import some_of

_COMPILED = ("GoFiles", "TestGoFiles", "XTestGoFiles")
_FIELDS = ("Dir", "ImportPath", "Module", "CgoFiles", "CFiles", "HFiles", *_COMPILED)


def build_report(job: Job, run: FinishedRun) -> BuildReport | None:
    """Returns the folders of the packages that are not downloaded, and why files were left out."""
    go = which("go")
    listed = go and run.ask(
        [go, "list", "-e", "-deps", "-test", f"-json={','.join(_FIELDS)}", "./..."]
    )
    workspace = go and listed and run.ask([go, "list", "-e", "-m", "-json=Path,Dir,GoMod"])
    if not (go and listed and workspace):
        return None
    packages = list(json_objects(listed))
    local = [package for package in packages if _is_local(table(package, "Module"))]
    modules = [*json_objects(workspace), *(table(package, "Module") for package in local)]
    homes = {str(module["Path"]): str(module["Dir"]) for module in modules if "Dir" in module}
    folders = {str(package["Dir"]) for package in local if "Dir" in package}
    files = {path for module in modules for path in strings(module.get("GoMod"))}
    for package in local:
        if "CgoFiles" in package:
            files.update(_files(package, "CFiles", "HFiles"))
    absent = []
    for name in (str(package["ImportPath"]) for package in packages if "Dir" not in package):
        # A package of these modules that is not there yet is one that a generator will write.
        if owners := [module for module in homes if name.startswith(f"{module}/")]:
            folders.update(homes[owner] + name.removeprefix(owner) for owner in owners)
        else:
            absent.append(name)
    gaps = _left_out(job, run, local)
    if absent:
        files |= _downloads(go, run)
        summary = f"dependencies are not installed ({some_of(sorted(absent))}): run go mod tidy"
        gaps.append(ReportedGap(cause="dependencies_missing", paths=[], summary=summary))
    return BuildReport(folders=folders, files=files, gaps=gaps)


def _is_local(module: Table) -> bool:
    """A module with a version lies in the module cache, where nothing changes."""
    return bool(module) and "Version" not in (table(module, "Replace") or module)


def _files(package: Table, *kinds: str) -> list[str]:
    names = (name for kind in kinds for name in strings(package.get(kind)))
    return [os.path.join(str(package.get("Dir")), name) for name in names]


def _left_out(job: Job, run: FinishedRun, packages: list[Table]) -> list[ReportedGap]:
    missing, root = set(run.missing), job.path()

    def among(*kinds: str) -> set[str]:
        return missing & {
            relative(path, root) for each in packages for path in _files(each, *kinds)
        }

    cgo, compiled = among("CgoFiles"), among(*_COMPILED)
    return [
        *gaps_of("skipped", compiled, "scip-go could not parse {files}"),
        *gaps_of("unsupported", cgo, "cgo keeps scip-go from indexing {files}"),
        *gaps_of("not_built", missing - cgo - compiled, "Go's build constraints leave out {files}"),
    ]


def _downloads(go: str, run: FinishedRun) -> set[str]:
    """Returns the file that the download of each required module leaves in the module cache."""
    settings = next(json_objects(run.ask([go, "env", "-json", "GOMODCACHE"]) or ""), {})
    manifest = next(json_objects(run.ask([go, "mod", "edit", "-json"]) or ""), {})
    names = (
        f"{required['Path']}/@v/{required['Version']}.ziphash"
        for required in map(table, items(manifest.get("Require") or []))
    )
    # The cache spells a capital letter as `!` and the small one.
    escaped = [re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", name) for name in names]
    caches = strings(settings.get("GOMODCACHE"))
    return {os.path.join(cache, "cache", "download", name) for cache in caches for name in escaped}
