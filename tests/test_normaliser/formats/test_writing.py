import csv
import gzip
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from openpyxl import load_workbook

from normaliser import Document, GeneMatch, GenepinError, Mention, Result
from normaliser.documents import SECTIONS
from normaliser.formats import rows
from normaliser.formats.reading import read_documents
from normaliser.formats.records import join_passages
from normaliser.formats.report import result_html
from normaliser.formats.writing import OUTPUT_FORMATS, write_results
from normaliser.results import SpeciesEvidence

ERK1 = GeneMatch(5595, "MAPK3", 9606, 0.8, "ERK1", "synonym")
ERK2 = GeneMatch(5594, "MAPK1", 9606, 0.8, "ERK2", "synonym")
HUMAN = SpeciesEvidence(9606, "same_sentence", 0, 5, "Human")
VARIED = Result(
    Document("d", "Human ERK1/2, MAPK and Zq9."),
    (
        Mention(6, 12, "ERK1/2", "gene", 0.8, (9606,), (ERK1, ERK2), species_evidence=(HUMAN,)),
        Mention(14, 18, "MAPK", "family", 0.7, (9606,), members=(ERK1, ERK2)),
        Mention(23, 26, "Zq9", "gene", 0.2, (9606,)),
    ),
)

words = st.sampled_from(
    ["KRAS", "EGFR", " ", "\n", "\r\n", "\t", "|", "𝛽", "µ", "<b>", "&beta;", "\u2028", "\x0c", '"']
)
passages = st.tuples(st.sampled_from(SECTIONS), st.lists(words | st.text(max_size=4), max_size=12).map("".join))
documents = st.lists(passages, min_size=1, max_size=4).map(lambda parts: Document("7", *join_passages(parts)))


@pytest.mark.parametrize("format", ["pubtator", "bioc-xml", "bioc-json", "jsonl"])
@given(document=documents)
def test_text_and_offsets_survive_a_round_trip(read, marked, written, format, document):
    result = marked(document)
    [back] = read(written(result, format, include_text=format == "jsonl"))
    assert [annotation[:2] for annotation in back.annotations] == [(m.start, m.end) for m in result.mentions]
    assert [back.text[start:end] for start, end, *_ in back.annotations] == [m.text for m in result.mentions]
    assert len(back.text) - len(document.text) in ((0, 1) if format == "pubtator" else (0,))
    for ours, theirs in zip(document.text, back.text, strict=False):
        assert ours == theirs or (theirs == " " and not ours.isprintable() and "json" not in format)
    if format != "pubtator":
        assert back.passages == document.passages


@given(document=documents)
def test_the_page_shows_the_whole_text_and_marks_each_mention(marked, document):
    document = replace(document, text="".join(c if c.isprintable() else " " for c in document.text))
    result = marked(document)
    page = html.fromstring(result_html(result))
    assert [mark.text for mark in page.iter("mark")] == [mention.text for mention in result.mentions]
    for card in page.find_class("card"):
        card.drop_tree()
    assert "".join("".join(p.text_content() for p in page.iter("p")).split()) == "".join(document.text.split())


def test_pubtator_spells_composites_families_and_unlinked_names(written):
    assert written(VARIED, "pubtator").decode().splitlines() == [
        "d|t|Human ERK1/2, MAPK and Zq9.",
        "d|a|",
        "d\t6\t12\tERK1/2\tGene\t5595;5594",
        "d\t14\t18\tMAPK\tFamilyName\t5595;5594",
        "d\t23\t26\tZq9\tGene\t-",
        "",
    ]


def test_pubtator_keeps_other_lines_and_drops_a_rejected_gene(read, marked, written):
    kept = ["3|t|KRAS G12D EGFR", "3|a|", "3\t5\t9\tG12D\tMutation\tp|G\textra", "3\tBind\t3845\tD1\tNovel"]
    [document] = read("\n".join([*kept, "3\t10\t14\tEGFR\tGene\t1956"]))
    lines = written(marked(document, "KRAS"), "pubtator").decode().splitlines()
    assert lines == [*kept[:2], "3\t0\t4\tKRAS\tGene\t3845", *kept[2:], ""]


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
def test_a_row_for_each_mention(written, format, separator):
    table = list(csv.DictReader(io.StringIO(written(VARIED, format).decode()), delimiter=separator))
    assert [
        (row["text"], row["type"], row["gene_id"], row["symbol"], row["tax_id"], row["members"]) for row in table
    ] == [
        ("ERK1/2", "gene", "5595;5594", "MAPK3;MAPK1", "9606;9606", ""),
        ("MAPK", "family", "", "", "9606", "MAPK3 (5595);MAPK1 (5594)"),
        ("Zq9", "gene", "", "", "9606", ""),
    ]


def test_a_row_for_each_gene(marked, written):
    document = Document("d", *join_passages([("title", "KRAS acts."), ("results", "EGFR fell. So did KRAS.")]))
    table = list(csv.DictReader(io.StringIO(written(marked(document), "csv", rows="genes").decode())))
    assert [(row["rank"], row["symbol"], row["mentions"], row["sections"], row["evidence"]) for row in table] == [
        ("1", "KRAS", "2", "title;results", "KRAS acts."),
        ("2", "EGFR", "1", "results", "EGFR fell."),
    ]


def test_text_stays_text_in_a_spreadsheet(marked, written):
    result = marked(Document("=1+1", "+SEPT2\x07 rose."))
    [row] = list(csv.reader(io.StringIO(written(result, "csv", rows="genes").decode())))[1:]
    assert (row[0], row[-1]) == ("'=1+1", "'+SEPT2\x07 rose.")
    cells = load_workbook(io.BytesIO(written(result, "xlsx", rows="genes"))).active[2]
    assert [(cell.value, cell.data_type) for cell in cells[:4]] == [
        ("=1+1", "s"),
        (1, "n"),
        (4735, "n"),
        ("SEPT2", "s"),
    ]


def test_a_sheet_that_would_overflow_is_refused(written, monkeypatch):
    monkeypatch.setattr(rows, "ROWS_IN_SHEET", 2)
    with pytest.raises(GenepinError, match="only 2 rows"):
        written(VARIED, "xlsx")


def test_text_stays_text_in_the_page(marked, written):
    markup = '"><img src=x><script>x</script>'
    document = Document(markup, f"{markup} KRAS", metadata={"doi": f"10.1/{markup}"})
    page = html.fromstring(written([marked(document, "<img src=x>|KRAS")] * 2, "html"))
    assert page.xpath("//img | //script | //link | //*[@src]") == []
    assert page.xpath("string(//*[@class='source'])").startswith(f"Document {markup}")
    assert all(address.startswith("https://") for address in page.xpath("//@href"))


def test_the_page_gives_evidence_and_links(written):
    page = html.fromstring(written(VARIED, "html"))
    composite, family, unlinked = page.find_class("card")
    assert composite.xpath(".//@href") == [f"https://www.ncbi.nlm.nih.gov/gene/{gene}" for gene in (5595, 5594)]
    assert all(fact in composite.text_content() for fact in ("“ERK1”, synonym", "“Human”, in the same sentence", "80%"))
    assert "MAPK3, MAPK1" in family.text_content()
    assert "No gene matched" in unlinked.text_content()


def test_overlapping_mentions_share_a_mark():
    inner = Mention(6, 10, "ERK1", "gene", 0.5, (9606,), (ERK1,))
    page = html.fromstring(result_html(replace(VARIED, mentions=(inner, VARIED.mentions[0]))))
    assert [mark.text for mark in page.iter("mark")] == ["ERK1/2"]
    assert len(page.find_class("head")) == 3


def test_the_terminals_table(written):
    assert written([VARIED, Result(Document("e\x1b[2J", ""), ())], "table").decode().splitlines() == [
        "Document d",
        "  Span   Mention  Symbol                  Gene ID     Species  Confidence",
        "  6-12   ERK1/2   MAPK3, MAPK1            5595, 5594  human    0.80",
        "  14-18  MAPK     (family: MAPK3, MAPK1)  -           human    0.70",
        "  23-26  Zq9      (not linked)            -           human    0.20",
        "",
        "Document e [2J",
        "  no genes found",
    ]


def test_the_extension_chooses_the_format_and_gzip(tmp_path):
    write_results(VARIED, tmp_path / "out.JSONL.gz")
    assert json.loads(gzip.decompress((tmp_path / "out.JSONL.gz").read_bytes())) == VARIED.to_dict()
    write_results([VARIED], tmp_path / "out.xml")
    assert next(read_documents(tmp_path / "out.xml")).text == VARIED.document.text
    with pytest.raises(GenepinError, match="does not say the format"):
        write_results(VARIED, tmp_path / "out.docx")


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_a_failed_run_leaves_the_earlier_file(tmp_path, format):
    def failing():
        yield VARIED
        raise GenepinError("the index went away")

    (tmp_path / "out").write_text("earlier")
    with pytest.raises(GenepinError):
        write_results(failing(), tmp_path / "out", format=format)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "earlier")]
