import pytest

from tests.indexers.folder import Folder


@pytest.fixture
def folder(tmp_path):
    path = tmp_path.resolve() / "work space"
    path.mkdir()
    return Folder(path)
