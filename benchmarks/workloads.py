"""The real texts and names that speed is measured on, from the folder of shared data."""

import gzip
import random
from pathlib import Path

from indexer.opening import open_lexicon
from indexer.starter import FOLDER
from normaliser.formats.reading import read_documents

DATA = Path(__file__).parents[2] / "shared" / "data"
GENE_CORPORA = ("nlm_gene", "gnormplus", "biored", "species_assignment")
PEER_TAXA = (9606, 10090, 10116)
LEXICON_NAMES = 30_000


def abstracts(corpora=GENE_CORPORA):
    """The corpora overlap, so each PMID is taken once."""
    files = [DATA / "corpora" / "train" / f"{corpus}.pubtator" for corpus in corpora]
    return list({document.id: document for file in files for document in read_documents(file)}.values())


def articles():
    return list({document.text: document for document in read_documents(DATA / "formats" / "jats")}.values())


def written_names():
    """Every distinct spelling of a gene in those abstracts."""
    return shuffled({d.text[a.start : a.end] for d in abstracts() for a in d.annotations if a.is_gene})


def lexicon_names():
    return shuffled({entry.name for entry, _ in peer_entries() if entry.tax_id == PEER_TAXA[0]})[:LEXICON_NAMES]


def peer_entries():
    """Each human, mouse and rat name of the starter lexicon, with its gene's symbol."""
    with gzip.open(FOLDER / "gene_info.gz", "rt", encoding="utf-8") as rows:
        pairs = (row.split("\t", 2)[:2] for row in rows if not row.startswith("#"))
        gene_ids = [int(gene_id) for tax_id, gene_id in pairs if int(tax_id) in PEER_TAXA]
    lexicon = open_lexicon()
    for start in range(0, len(gene_ids), 1000):
        genes = lexicon.genes(gene_ids[start : start + 1000])
        for gene_id, entries in lexicon.names(genes).items():
            named = {entry.name: entry for entry in reversed(entries) if entry.column != "xref"}
            yield from ((entry, genes[gene_id].symbol) for entry in named.values())
    lexicon.close()


def shuffled(names):
    return random.Random(0).sample(sorted(names), len(names))
