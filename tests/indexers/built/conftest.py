"""Finds the real Go, Java and Rust indexers, which `.ci/install-languages` installs."""

import os

import pytest

from scip_fresh.indexers.programs import find_program
from tests.conftest import TOOLS


@pytest.fixture(scope="module", autouse=True)
def _toolchain(request, _own_user):
    """Skips a module whose `PROGRAMS` are not all installed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(TOOLS / "languages/bin"), prepend=os.pathsep)
        # Each session has an empty cache folder, in which Go would compile its library again.
        patch.setenv("GOCACHE", str(TOOLS.resolve() / "languages/go-build"))
        for name in request.module.PROGRAMS:
            if not find_program(name, str(TOOLS), []):
                assert not os.environ.get("CI"), f"CI must have {name}"
                pytest.skip(f"needs {name}: see .ci/install-languages")
        yield
