import gzip

import pytest

from indexer.contents import Contents
from indexer.lexicon import LexiconError
from tests.gene_files import GENE_INFO_HEADER, HUMAN_ROWS, MOUSE_ROWS, gene_info, gene_row, sample_files, write


def read(*files):
    with Contents(files) as contents:
        return {record.gene.gene_id: record for record in contents.records()}


def names(record, column):
    return [entry.name for entry in record.entries if entry.column == column]


CLEAN = "".join(f"{line}\n" for line in (GENE_INFO_HEADER, *HUMAN_ROWS))
COLUMNS_OF_2015 = GENE_INFO_HEADER[1:].split("\t")[:15]
AS_SAVED = {
    "gzip under another name": gzip.compress(CLEAN.encode()),
    "Windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "no header": CLEAN.partition("\n")[2].encode(),
    "a note above the header": f"Downloaded on Monday\n\n{CLEAN[1:]}".encode(),
    "empty rows and no last line end": CLEAN.replace("\n", "\n\t\t\n\n").rstrip().encode(),
    "twice over": (CLEAN + CLEAN).encode(),
    "spaces around the cells": CLEAN.replace("\t", " \t ").encode(),
    "2015": "\n".join(
        [f"#Format: {' '.join(COLUMNS_OF_2015)} (tab is used as a separator)", *(row[:-2] for row in HUMAN_ROWS)]
    ).encode(),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_gene_info_reads_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "saved").write_bytes(AS_SAVED[form])
    assert read(tmp_path / "saved") == read(gene_info(tmp_path / "clean", *HUMAN_ROWS))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a file that an index is made from"),
        (bytes(range(256)), "not a file that an index is made from"),
        (GENE_INFO_HEADER.encode(), "holds no genes"),
        (CLEAN[:-30].encode(), r"line 9: \d+ of the 15 columns of gene_info; is the file cut short"),
        (gzip.compress(CLEAN.encode())[:-5], "cut short or damaged"),
        (CLEAN.replace("\t3553\t", "\tIL1B\t").encode(), "line 3: 'IL1B' is not an ID"),
        (CLEAN.replace("\t3553\t", f"\t{10**20}\t").encode(), "line 3: '10+' is not an ID"),
        (CLEAN.replace(" beta", "\tbeta").encode(), "line 3: the date is past its column"),
        (CLEAN.replace("\tdescription", "").encode(), "line 1: gene_info needs NCBI's first 15 columns"),
        (CLEAN.replace("beta", "ß").encode("latin-1"), "not UTF-8"),
        (b"#tax_id\tGeneID\tDiscontinued_GeneID\n", "an index needs genes"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(LexiconError, match=message):
        read(tmp_path / "bad")


def test_a_bad_successor_is_not_read_as_a_withdrawal(tmp_path):
    history = write(tmp_path / "history", "#tax_id\tGeneID\tDiscontinued_GeneID", "9606\t3,553\t900\t-\t20050508")
    with Contents([gene_info(tmp_path / "genes", *HUMAN_ROWS), history]) as contents:
        list(contents.records())
        with pytest.raises(LexiconError, match="line 2: '3,553' is not an ID"):
            list(contents.retirements())


def test_a_later_file_replaces_only_its_own_taxa_and_warns_if_that_guts_one(tmp_path, caplog):
    both = gene_info(tmp_path / "both", *HUMAN_ROWS, *MOUSE_ROWS)
    assert set(read(both, gene_info(tmp_path / "later", HUMAN_ROWS[3]))) == {4513, 16175, 19225}
    assert "TaxID 9606 from 6 genes to 1" in caplog.text


def test_later_counts_of_papers_replace_earlier_ones(tmp_path):
    later = write(tmp_path / "later", "#Format: tax_id GeneID PubMed_ID (tab is used as a separator)", "9606\t3552\t9")
    genes = read(*sample_files(tmp_path), later)
    assert [genes[gene_id].gene.publications for gene_id in (3552, 3553, 3554)] == [1, 1, 0]


def test_a_name_too_long_for_a_key_is_left_out(tmp_path):
    [record] = read(gene_info(tmp_path / "long", gene_row(9606, 1, "A1BG", "word " * 200))).values()
    assert [entry.name for entry in record.entries] == ["A1BG"]


@pytest.mark.parametrize(
    "text",
    [
        'gene_id,synonym\n3552,"IL-1, α form"\n',
        "\ufeffSynonym;Gene ID;note\r\n\r\n IL-1,  α form ; 3552 ;ours\r\n;;\r\n",
        "Our names\n\n#GeneID\tsynonym\n3552.0\tIL-1, α form\n3552\tIL-1, α form",
    ],
)
def test_synonyms_read_the_same_however_they_were_saved(tmp_path, text):
    (tmp_path / "ours").write_bytes(text.encode())
    assert names(read(gene_info(tmp_path / "genes", *HUMAN_ROWS), tmp_path / "ours")[3552], "user") == ["IL-1, α form"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("IL1A,name", "'IL1A' is not an NCBI Gene ID"),
        ("3552,IL-1, α form", "more cells than the header has"),
        ("3552", "a synonym needs a letter or digit"),
        ('3552,"open', "broken quoting"),
        ("16175,mouse name", "gene 16175 is not in the index"),
    ],
)
def test_a_bad_synonym_is_reported_by_line(tmp_path, row, message):
    with pytest.raises(LexiconError, match=f"ours, line 3: {message}"):
        read(gene_info(tmp_path / "genes", *HUMAN_ROWS), write(tmp_path / "ours", "gene_id,synonym", "3553,ok", row))


def test_a_synonym_may_begin_with_a_hash(tmp_path):
    genes = read(gene_info(tmp_path / "genes", *HUMAN_ROWS), write(tmp_path / "ours", "synonym,gene_id", "#7,3552"))
    assert names(genes[3552], "user") == ["#7"]
