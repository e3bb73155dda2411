from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_mappings.keys import name_key, plain_key
from indexer.embedded.indexing import build_index
from normaliser import GenepinError, Normaliser
from normaliser.lookup.excel_dates import SERIAL_EPOCH
from normaliser.lookup.names import name_keys
from tests.gene_files import gene_info, gene_row, small_default_taxonomy, write

SEPTEMBER_2ND = (date(2020, 9, 2) - SERIAL_EPOCH).days
ROWS = (
    gene_row(9606, 1, "ABC1", synonyms="OLD1|OLD2", location=("1", "1p1")),
    gene_row(9606, 2, "DEF2", synonyms="ABC1|OLD1|BOTH", location=("2", "2p1")),
    gene_row(9606, 3, "GHI3", synonyms="OLD2|BOTH", location=("X|Y", "-")),
    gene_row(9606, 4, "DEF2P1", synonyms="COPIED", gene_type="pseudo"),
    gene_row(9606, 5, "JKL5", synonyms="COPIED|SEPT2"),
    gene_row(9606, SEPTEMBER_2ND, "MNO6"),
)


def build(folder, rows):
    history = ["9606\t901\t900\t-\t20050508", "9606\t2\t901\t-\t20060508", "9606\t-\t902\t-\t20060508"]
    files = [
        gene_info(folder / "genes", *rows),
        write(folder / "previous", "#GeneID\tsymbol", "1\tOLD1", "1\tOLD2"),
        write(folder / "papers", "#GeneID\tpublications", "1\t30", "2\t40", "3\t400"),
        write(folder / "history", "#tax_id\tGeneID\tDiscontinued_GeneID\tDiscontinued_Symbol\tDate", *history),
        write(folder / "ours.csv", "gene_id,synonym", "5,OLD3", "2,our gene"),
    ]
    with small_default_taxonomy(folder):
        build_index(folder / "index", files)
    return Normaliser(folder / "index")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with build(tmp_path_factory.mktemp("small"), ROWS) as opened:
        yield opened


def outcome(answer):
    return answer.status, [gene.gene_id for gene in answer.genes]


@pytest.mark.parametrize(
    ("name", "chromosome", "expected"),
    [
        ("ABC1", None, ("matched", [1, 2])),
        ("abc1", None, ("matched", [1, 2])),
        ("OLD1", None, ("matched", [1, 2])),
        ("OLD2", None, ("ambiguous", [1, 3])),
        ("BOTH", None, ("ambiguous", [3, 2])),
        ("COPIED", None, ("matched", [5, 4])),
        ("our gene", None, ("matched", [2])),
        ("BOTH", "chr2", ("matched", [2, 3])),
        ("BOTH", "Yp11.2", ("matched", [3, 2])),
        ("BOTH", "7", ("ambiguous", [3, 2])),
        ("OLD1", 2, ("matched", [2, 1])),
        ("ABC1", "2", ("ambiguous", [2, 1])),
        ("900", None, ("matched", [2])),
        ("902", None, ("not_found", [])),
        (str(SEPTEMBER_2ND), None, ("ambiguous", [5, SEPTEMBER_2ND])),
        (f"GeneID:{SEPTEMBER_2ND}", None, ("matched", [SEPTEMBER_2ND])),
    ],
)
def test_ranking(small, name, chromosome, expected):
    assert outcome(small.query(name, chromosome=chromosome)) == expected


def test_answers_survive_a_rebuild_in_another_order(small, tmp_path):
    names = ["ABC1", "OLD1", "OLD2", "BOTH", "COPIED"]
    with build(tmp_path, ROWS[::-1]) as rebuilt:
        assert list(rebuilt.query_many(names, explain=True)) == list(small.query_many(names, explain=True))


def test_a_number_among_ids_is_no_date(small):
    assert small.map_names([1, 2, SEPTEMBER_2ND])[2].symbol == "MNO6"
    assert small.map_names(["ABC1", "DEF2", SEPTEMBER_2ND])[2].status == "ambiguous"


def test_a_retired_id_gives_the_record_of_its_successor(small):
    assert (small.gene(900).symbol, small.gene(902), small.gene("ABC1"), small.gene(10**30)) == ("DEF2", *[None] * 3)


@pytest.mark.parametrize(
    ("name", "species", "gene_id"),
    [
        ("IL-1 alpha", "human", 3552),
        ("Bcl-x", "human", 598),
        ("COX-2", "human", 5743),
        ("alpha2 integrins", "human", 3673),
        (" EGFR gene ", "human", 1956),
        ("JUN", "human", 3725),
        ("insulin receptor", "human", 3643),
        ("HER2", "dog", 403883),
        ("2-Sep", "mouse", 18000),
        ("sep-1", "C. elegans", 171912),
        ("RAD52", 4932, 854976),
        ("TP53", None, 7157),
        ("p53", None, 7157),
        ("Trp53", None, 22059),
        ("daf-2", None, 175410),
        ("Su(H)", None, 34881),
        (22059, None, 22059),
        ("7157.0", None, 7157),
        ("NCBIGene:7157", None, 7157),
        ("LOC7157", None, 7157),
        ("ENSG00000141510.17", None, 7157),
        ("HGNC:HGNC:11998", None, 7157),
        ("hgnc:11998", None, 7157),
        ("MGI:98834", None, 22059),
        ("TP53; p53", None, 7157),
    ],
)
def test_one_gene(normaliser, name, species, gene_id):
    assert normaliser.query(name, species=species).gene.gene_id == gene_id


@pytest.mark.parametrize(
    "text",
    ["7-Sep", "07-Sep", "Sep-07", "7-Sep-21", "07. Sep", "7-set", "7-sept.", "Sep 7, 2021", "2021-09-07 00:00:00"],
)
def test_forms_of_a_date(normaliser, text):
    answer = normaliser.query(text)
    assert (answer.gene.symbol, answer.repair) == ("SEPTIN7", "excel_date")


@pytest.mark.parametrize(
    ("text", "symbols"),
    [("9/3/2021", {"SEPTIN3", "MARCHF9"}), ("2007-09-01", {"SEPTIN1", "SEPTIN7"}), ("HBA1 /// HBA2", {"HBA1", "HBA2"})],
)
def test_what_can_be_read_two_ways_is_ambiguous(normaliser, text, symbols):
    answer = normaliser.query(text)
    assert (answer.status, {gene.symbol for gene in answer.genes[:2]}) == ("ambiguous", symbols)


def test_a_name_that_looks_like_a_date_is_not_repaired(normaliser):
    answer = normaliser.query("Oct-4")
    assert (answer.gene.symbol, answer.repair) == ("POU5F1", None)


def test_a_borrowed_name_says_who_lent_it(normaliser):
    assert normaliser.query("tumor protein p53", species="dog").gene.via == 7157


@pytest.mark.parametrize(("species", "members"), [("human", [5594, 5595]), ("mouse", [26413, 26417])])
def test_a_family_is_never_one_gene(normaliser, species, members):
    answer = normaliser.query("ERK", species=species, top=2, chromosome="16")
    assert (answer.family, answer.gene, sorted(outcome(answer)[1])) == ("ERK", None, members)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("NA", "missing value"), ("22059", "Mus musculus"), ("MGI:98834", "Mus musculus"), ("A" * 9999, "too long")],
    ids=range(4),
)
def test_not_found_says_why(normaliser, name, reason):
    answer = normaliser.query(name, species="human")
    assert (outcome(answer), reason in answer.reason) == (("not_found", []), True)


def test_explain_shows_what_the_post_filter_removed(normaliser):
    answer = normaliser.query("IL-1 alpha", explain=True)
    hits = answer.explanation.hits
    assert answer.explanation.tokens == ("il", "1", "a")
    assert [hit.gene_id for hit in hits if hit.won] == [3552]
    assert "IL-1R-alpha" in [hit.name for hit in hits if not hit.kept]


@pytest.mark.parametrize(("method", "hTERT"), [("kuo2011", None), ("wang2008", "TERT")])
def test_the_papers_methods(method, hTERT):
    with Normaliser(method=method) as normaliser:
        interleukin, prefixed = normaliser.query_many(["IL-1 alpha", "hTERT"], species="human")
        assert (interleukin.gene.gene_id, prefixed.gene and prefixed.gene.symbol) == (3552, hTERT)
        with pytest.raises(GenepinError, match="chromosome"):
            normaliser.query("SIP1", chromosome=2)


def test_gene_record(normaliser):
    record = normaliser.gene(7157).to_dict()
    assert (record["symbol"], record["species"], record["chromosome"]) == ("TP53", "Homo sapiens", "17")
    assert {"name": "p53", "column": "synonym"} in record["names"]
    assert {"gene_id": 22059, "symbol": "Trp53", "tax_id": 10090, "species": "Mus musculus"} in record["orthologs"]


PIECES = st.sampled_from([*'ivxIVX-/.: 19αſ;"*(', "Sep", "alpha", "HGNC", "LOC", "bcl", "TF", "2020", "\0", "\ud800"])
NAMES = st.lists(PIECES, max_size=6).map("".join)


@given(st.lists(NAMES | st.text(max_size=8), max_size=8), st.sampled_from([None, "mouse"]))
def test_any_text_gets_the_same_answer_alone_in_a_batch_and_explained(normaliser, names, species):
    answers = list(normaliser.query_many(names, species=species, explain=True))
    assert [answer.query for answer in answers] == names
    assert [a._replace(explanation=None) for a in answers] == [normaliser.query(n, species=species) for n in names]


@given(st.lists(NAMES, min_size=20, max_size=20))
def test_the_short_way_to_the_keys_loses_none(names):
    assert [set(name_keys(name)) for name in names] == [{name_key(name), plain_key(name)} for name in names]


@pytest.mark.parametrize(
    ("name", "species", "status", "symbols"),
    [
        ("hsa-miR-21-5p", None, "matched", {"MIR21"}),
        ("miR-21-3p", "human", "matched", {"MIR21"}),
        ("hsa.miR.155.5p", "human", "matched", {"MIR155"}),
        ("mmu-miR-155-5p", None, "matched", {"Mir155"}),
        ("hsa-miR-16-1-3p", None, "matched", {"MIR16-1"}),
        ("let-7a-5p", "human", "ambiguous", {"MIRLET7A1", "MIRLET7A2", "MIRLET7A3"}),
        ("mmu-miR-155-5p", "human", "not_found", set()),
    ],
)
def test_a_mature_micro_rna_gives_the_genes_that_it_is_cut_from(normaliser, name, species, status, symbols):
    answer = normaliser.query(name, species=species)
    assert (answer.status, {gene.symbol for gene in answer.genes[: len(symbols) or None]}) == (status, symbols)


def test_a_human_family_is_not_taken_for_another_species_alias(normaliser):
    answer = normaliser.query("CD3")
    assert (answer.family, {gene.tax_id for gene in answer.genes}) == ("CD3", {9606})


def test_a_slash_parts_two_names_but_not_a_stem_from_its_endings(normaliser):
    both, two, stem = normaliser.query_many(["Ccl2/Mcp1", "Kras/Egfr", "Kras/a"], species="mouse")
    assert both.gene.symbol == "Ccl2"
    assert (two.status, [gene.symbol for gene in two.genes]) == ("ambiguous", ["Kras", "Egfr"])
    assert stem.status == "not_found"
