"""NCBI's own files, as users download them."""

import pytest

from indexer import ncbi
from indexer.files import SourceFile
from indexer.lexicon import Retirement
from indexer.progress import silent


@pytest.mark.parametrize(
    ("file", "genes", "gene_id", "name", "column"),
    [
        ("Caenorhabditis_elegans", 46_728, 175410, "daf-2", "symbol"),
        ("Danio_rerio", 43_751, 30037, "ZDB-GENE-980526-104", "xref"),
        ("Drosophila_melanogaster", 25_078, 19893533, "mt:CoI", "authority_symbol"),
        ("Homo_sapiens", 65_373, 4513, "MT-CO2", "authority_symbol"),
        ("Mus_musculus", 72_195, 11287, "MGI:87854", "xref"),
        ("Saccharomyces_cerevisiae", 6_512, 854976, "YML032C", "locus_tag"),
        ("Xenopus_tropicalis", 29_176, 387331, "ceramide transfer protein", "other_designation"),
        ("older/Homo_sapiens", 56_424, 1, "alpha-1-B glycoprotein", "authority_name"),
    ],
)
def test_gene_info(shared, file, genes, gene_id, name, column):
    source = SourceFile.recognise(shared / f"data/ncbi/{file}.gene_info.gz")
    found = [row.names[name] if row.gene.gene_id == gene_id else None for row in ncbi.read_gene_info(source, silent)]
    assert (source.kind, len(found), list(filter(None, found))) == ("gene_info", genes, [column])


def test_gene2pubmed(shared):
    source = SourceFile.recognise(shared / "data/ncbi/gene2pubmed.gz")
    assert source.kind == "gene2pubmed"
    assert sum(papers for _, papers in ncbi.read_gene2pubmed(source, silent)) == 1_790_535


def test_gene_history(shared):
    source = SourceFile.recognise(shared / "data/ncbi/gene_history.gz")
    assert source.kind == "gene_history"
    assert Retirement(60454, 9606, "", 6622) in ncbi.read_history(source, silent)


@pytest.mark.parametrize("file", ["Cellosaurus.clulab.tsv.gz", "linnaeus-dict-celllines-strict.tsv"])
def test_cell_lines_are_recognised(shared, file):
    assert SourceFile.recognise(shared / "data/species" / file).kind == "taxa"
