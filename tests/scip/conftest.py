"""Fixtures: an index made from pieces, and the real index of each sample project."""

from pathlib import Path

import pytest

from scip_fresh.scip.audit.running import document_paths
from scip_fresh.scip.reader import IndexFile
from tests.support.indexes import encode_metadata

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def make_index(tmp_path):
    def make(*documents, tool="stand-in"):
        path = tmp_path / "index.scip"
        path.write_bytes(encode_metadata(tool) + b"".join(documents))
        return IndexFile(str(path))

    return make


@pytest.fixture(scope="session")
def samples():
    """Each language's index, and the content of its documents."""
    found = {}
    for language in ("python", "typescript", "rust", "go", "php", "dotnet/Lib"):
        index = IndexFile(str(SAMPLES / language / "index.scip"))
        names = document_paths(index, "")
        files = {name: (SAMPLES / language / name).read_bytes() for name in names}
        found[language] = index, files
    return found
