from types import SimpleNamespace

import pytest

from indexer.server.indexing import build_index
from tests.gene_files import sample_files


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch):
    for name in ("API_KEY", "USER", "PASSWORD", "CA_FILE", "TIMEOUT"):
        monkeypatch.delenv(f"GENEPIN_ES_{name}", raising=False)
    monkeypatch.delenv("GENEPIN_INDEX", raising=False)


@pytest.fixture
def no_pauses(monkeypatch):
    """A short GENEPIN_ES_TIMEOUT would do the same, but would also cut off the replies of a loaded machine."""
    monkeypatch.setattr("indexer.server.connection.time", SimpleNamespace(sleep=lambda _: None))


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return sample_files(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def sample_index(server_url, new_index_name, sample):
    """The name of an index that no test changes."""
    build_index(f"{server_url}/{(name := new_index_name())}", sample)
    return name
