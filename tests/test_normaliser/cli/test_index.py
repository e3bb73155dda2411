import json

import pytest

from indexer.files import SourceFile
from tests.commands import run
from tests.gene_files import HUMAN_ROWS, MOUSE_ROWS, gene_info, small_default_taxonomy, write


@pytest.fixture
def genepin(tmp_path, monkeypatch):
    """Runs a command in a folder that holds `human` and `mouse`. The starter is cut down to the first."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GENEPIN_INDEX", raising=False)
    human = SourceFile.recognise(gene_info(tmp_path / "human", *HUMAN_ROWS))
    gene_info(tmp_path / "mouse", *MOUSE_ROWS)
    monkeypatch.setattr("indexer.contents.starter_sources", lambda: [human])
    with small_default_taxonomy(tmp_path):
        yield lambda command: run(*command.split())


def test_build_then_info(genepin):
    assert genepin("index build --starter mouse --index my.db")[0] == 0
    _, table, _ = genepin("index info --index my.db")
    assert table.startswith("8 genes of 2 taxa, with ")
    assert "Format version 1" in table
    assert "9606 6 2022-11-06 Homo sapiens" in " ".join(table.split())
    taxa = json.loads(genepin("index info --index my.db --format json")[1])["taxa"]
    assert taxa[1] == {"tax_id": 10090, "genes": 2, "date": "2022-08-05"}


def test_updates_with_no_index_named_add_to_the_starter(genepin, tmp_path):
    write(tmp_path / "ours.csv", "gene_id,synonym", "16175,alarmin I")
    assert "Use it with --index genepin.sqlite" in genepin("index update mouse")[2]
    assert "8 genes of 2 taxa" in genepin("index update ours.csv")[2]
    _, found, _ = genepin("query alarmin-1 --species mouse --index genepin.sqlite --format jsonl")
    assert json.loads(found)["genes"][0]["gene_id"] == 16175


def test_mappings_are_json(genepin):
    assert set(json.loads(genepin("index mappings")[1])) == {"settings", "mappings"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("build", "give a gene_info file, or --starter"),
        ("build absent.gz", "absent.gz: no such file"),
        ("build .", "not a file"),
        ("build human --index .", "this is a folder"),
        ("build human --index mouse", "not overwritten"),
        ("update human --index absent.db", "absent.db: no such index"),
        ("info --index human", "human: not a genepin index"),
        ("info --format xml", "unknown format 'xml'"),
        ("download", "--species NAME"),
    ],
)
def test_a_mistake_is_one_line(genepin, command, message):
    status, printed, error = genepin(f"index {command}")
    assert (status, printed, error.count("\n")) == (1, "", 1)
    assert message in error
