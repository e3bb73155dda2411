import pytest

pytest.register_assert_rewrite("tests.lexicon_contract")

from indexer.embedded.indexing import build_index, update_index  # noqa: E402
from indexer.opening import open_lexicon  # noqa: E402
from tests.lexicon_contract import BackEnd, LexiconContract  # noqa: E402


@pytest.fixture(scope="module")
def back_end(tmp_path_factory):
    return BackEnd(build_index, update_index, open_lexicon, lambda: tmp_path_factory.mktemp("index") / "genes.sqlite")


class TestEmbedded(LexiconContract):
    pass
