import pytest

from tests.gene_files import small_default_taxonomy


@pytest.fixture
def small_taxonomy(tmp_path_factory):
    with small_default_taxonomy(tmp_path_factory.mktemp("taxa")):
        yield
