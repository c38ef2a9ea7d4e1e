"""Gives scip-dotnet the projects of a `.slnx` solution, a format that it does not look for."""

from scip_fresh.files.manifests import MAX_MANIFEST_BYTES
from scip_fresh.files.reading import content_of, names_in
from scip_fresh.indexers.dotnet.inputs import references
from scip_fresh.indexers.job import Job, Launch


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the run. Beside a `.sln`, which says the same, the indexer needs no help."""
    names = names_in(job.path())
    if any(name.endswith(".sln") for name in names):
        return stock
    projects = {
        job.path(path.replace("\\", "/"))
        for name in names
        if name.endswith(".slnx")
        for _, path in references(content_of(job.path(name), MAX_MANIFEST_BYTES))
        if path.endswith((".csproj", ".vbproj"))
    }
    return stock.with_arguments(*sorted(projects))
