"""Points scip-clang at the compilation database."""

from scip_fresh.indexers.cpp.databases import databases
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.model.errors import BuildError
from scip_fresh.model.text import sanitise


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the run. Raises BuildError if there is no database."""
    if found := databases(job.path()):
        return stock.with_arguments(f"--compdb-path={found[0]}")
    raise BuildError(
        f"scip-clang needs a compile_commands.json in {sanitise(job.path())} or its build folder."
        " With CMake, run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    )
