import pytest

from indexer.embedded.indexing import build_index
from indexer.opening import open_lexicon
from normaliser.linking.retrieval import Query, name_pattern, resolve, retrieve

GENES = [
    (1, "IL1A", "IL1|IL-1 alpha", "interleukin 1 alpha"),
    (2, "IL1B", "IL1|SHARED", "interleukin 1 beta"),
    (3, "IL1R1", "IL-1R-alpha", "interleukin 1 receptor type 1"),
    (4, "SHARED", "-", "integrin subunit alpha 2 precursor"),
    (5, "BCL10", "-", "-"),
    (6, "BCL2L1", "Bcl-X", "-"),
    (7, "dl", "-", "dorsal"),
    (8, "Dl", "-", "Delta"),
]


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("retrieval")
    rows = [
        f"9606\t{gene_id}\t{symbol}\t-\t{synonyms}\t-\t1\t-\t{description}\tprotein-coding\t-\t-\t-\t-\t20240101\n"
        for gene_id, symbol, synonyms, description in GENES
    ]
    (folder / "gene_info").write_text("".join(rows))
    build_index(folder / "index", [folder / "gene_info"])
    opened = open_lexicon(folder / "index")
    yield opened
    opened.close()


def test_the_pattern_has_the_papers_equivalences():
    assert name_pattern("IL1-ALPHA") == name_pattern("IL-I α") == "il ?(?:1|i) ?(?:a|alpha|α)"


@pytest.mark.parametrize("always_search", [False, True])
@pytest.mark.parametrize(
    ("name", "gene_id", "reason"),
    [
        ("IL-1α", 1, "only gene"),
        ("IL-I alpha", 1, "only gene"),
        ("integrin alpha-2", 4, "only gene"),
        ("Bcl-x", 6, "only gene"),
        ("shared", 4, "primary name"),
        ("Dl", 8, "primary name as spelled"),
        ("DL", None, "ambiguous"),
        ("IL-1", None, "ambiguous"),
        ("interleukin", None, "no match"),
        ("(*", None, "no match"),
    ],
)
def test_resolution(lexicon, name, gene_id, reason, always_search):
    [hits] = retrieve(lexicon, [Query(name, 9606)], always_search=always_search).values()
    winner, why, _ = resolve(name, hits)
    assert (winner and winner.gene_id, why) == (gene_id, reason)


def test_the_post_filter_removes_partial_matches(lexicon):
    [hits] = retrieve(lexicon, [Query("IL-1 alpha", 9606)], always_search=True).values()
    assert {hit.entry.name: hit.kept for hit in hits} == {"IL1A": True, "IL-1 alpha": True, "IL-1R-alpha": False}


def test_other_species_are_not_retrieved(lexicon):
    assert retrieve(lexicon, [Query("IL1A", 10090)]) == {Query("IL1A", 10090): []}
