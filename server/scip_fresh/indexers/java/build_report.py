"""Asks Maven which folders a project was built from. Gradle and Bazel are not asked."""

import os
from collections.abc import Collection, Iterator

from scip_fresh.files.paths import is_at_or_below, is_outside, under
from scip_fresh.host.files import relative
from scip_fresh.indexers.build_report import BuildReport, FinishedRun, gaps_of
from scip_fresh.indexers.java import maven
from scip_fresh.indexers.job import Job
from scip_fresh.model.coverage import ReportedGap

# These hold no class, so the compiler may have nothing to say about them.
_DESCRIPTORS = ("module-info.java", "package-info.java")


def build_report(job: Job, run: FinishedRun) -> BuildReport | None:
    """Returns the modules' folders and POMs, what their generators read, and which failed."""
    modules = maven.modules(job, run)
    if not modules:
        return None
    documents, listed = sorted(run.documents), sorted(job.files)
    trees: set[str] = set()
    files: set[str] = set()
    for module in modules:
        named = list(_named_paths(job, module))
        files.update(maven.manifests(module.folder))
        trees.update([module.folder, *module.source_folders, *filter(os.path.isdir, named)])
        if _generates_sources(job, module, documents):
            # Maven cannot say what a generator read, so all that it may have read counts.
            files.update(filter(os.path.isfile, named))
            for folder in [os.path.join(module.folder, "src", "main"), *named]:
                paths = under(listed, relative(folder, job.workspace))
                files.update(os.path.join(job.workspace, path) for path in paths)
    return BuildReport(trees, files=files, gaps=_gaps(job, run, modules, documents))


def _named_paths(job: Job, module: maven.Module) -> Iterator[str]:
    """Yields what the plugins' settings may name in the workspace, such as more sources."""
    own, output = (relative(path, job.workspace) for path in (module.folder, module.output_folder))
    for setting in module.plugin_settings:
        path = os.path.normpath(os.path.join(module.folder, setting))
        near = relative(path, job.workspace)
        if not (is_outside(near) or is_at_or_below(own, near) or is_at_or_below(near, output)):
            yield path


def _generates_sources(job: Job, module: maven.Module, documents: list[str]) -> bool:
    """An annotation processor does not count: what it reads is the sources."""
    output = relative(module.output_folder, job.path())
    generators = {path.removeprefix(output).split("/")[:3][-1] for path in under(documents, output)}
    return bool(generators - {"annotations", "test-annotations"})


def _gaps(
    job: Job, run: FinishedRun, modules: Collection[maven.Module], documents: list[str]
) -> list[ReportedGap]:
    foreign = [path for path in run.missing if not path.endswith(".java")]
    gaps = gaps_of("unsupported", foreign, "under Maven, scip-java reads only Java, not {files}")
    missing = [p for p in run.missing if p.endswith(".java") and not p.endswith(_DESCRIPTORS)]
    failures = maven.failures(run.log)
    for module in modules:
        folders = [relative(folder, job.path()) for folder in module.source_folders]
        paths = {path for folder in folders for path in under(missing, folder)}
        name = relative(module.folder, job.workspace) or module.name
        if module.name in failures:
            summary = (
                f"Maven could not build {name} ({failures[module.name]}), and skipped {{files}}"
            )
            gaps += gaps_of("project_failed", paths, summary)
        elif folders and under(missing, folders[0]) and not under(documents, folders[0]):
            summary = f"{name} does not compile through scip-java's javac, which skipped {{files}}"
            gaps += gaps_of("project_failed", paths, summary)
    return gaps
