"""The real texts and names that speed is measured on, from the folder of shared data."""

import gzip
import random
import re
from itertools import cycle
from pathlib import Path
from xml.sax.saxutils import escape

from indexer.opening import open_lexicon
from indexer.starter import FOLDER
from normaliser.formats.reading import read_documents

DATA = Path(__file__).parents[2] / "shared" / "data"
GENE_CORPORA = ("nlm_gene", "gnormplus", "biored", "species_assignment", "tmvar3")
PEER_TAXA = (9606, 10090, 10116)
LEXICON_NAMES = 30_000


def abstracts(parts=("train", "test")):
    """Abstracts that were chosen for their genes. The corpora overlap, so each PMID is taken once."""
    files = [DATA / "corpora" / part / f"{corpus}.pubtator" for part in parts for corpus in GENE_CORPORA]
    return list({document.id: document for f in files if f.exists() for document in read_documents(f)}.values())


def unseen_abstracts():
    """The tagger is surer of the abstracts that it was trained on, and so has fewer variants to weigh there."""
    return abstracts(["test"])


def general_abstracts():
    """The Ab3P corpus, which was not chosen for genes and is more like PubMed as a whole."""
    from benchmarks.kuo2011 import read_ab3p

    return [document for document, _ in read_ab3p(DATA / "corpora" / "test" / "ab3p.txt")]


def articles():
    return list({document.text: document for document in read_documents(DATA / "formats" / "jats")}.values())


def written_names():
    """Every distinct spelling of a gene in those abstracts."""
    return shuffled({d.text[a.start : a.end] for d in abstracts() for a in d.annotations if a.is_gene})


def lexicon_names():
    return shuffled({entry.name for entry, _ in peer_entries() if entry.tax_id == PEER_TAXA[0]})[:LEXICON_NAMES]


def write_pubmed_files(folder, files, citations):
    """More abstracts than the corpora have, no two alike: real ones, with each gene's name swapped for a random one.

    Each is set in a real citation, with its authors and indexing, so that it costs as much to read as PubMed's own.
    """
    sample = (DATA / "formats/pubmed-xml/pubmed-29768149.xml").read_text(encoding="utf-8")
    record = re.search(r"<PubmedArticle>.*</PubmedArticle>", sample, re.DOTALL)[0]
    before, between, after = re.split(r"<ArticleTitle>.*</ArticleTitle>|<Abstract>.*</Abstract>", record, flags=re.S)
    names, rng = sorted({entry.name for entry, _ in peer_entries() if len(entry.name) < 40}), random.Random(0)
    documents = enumerate(cycle(abstracts()), 1)
    folder.mkdir()
    for file in range(files):
        with gzip.open(folder / f"pubmed{file:04}.xml.gz", "wt", 1, encoding="utf-8") as out:
            out.write("<PubmedArticleSet>")
            for _, (pmid, document) in zip(range(citations), documents, strict=False):
                text = _renamed(document, lambda: rng.choice(names))
                title, _, abstract = escape(text).partition(". ")
                out.write(f"{before.replace('29768149', str(pmid))}<ArticleTitle>{title}.</ArticleTitle>{between}")
                out.write(f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>{after}")
            out.write("</PubmedArticleSet>")
    return folder


def _renamed(document, new_name):
    renamed, pieces, done = {}, [], 0
    for start, end, *_ in sorted(annotation for annotation in document.annotations if annotation.is_gene):
        if start >= done:
            pieces += [document.text[done:start], renamed.setdefault(document.text[start:end], new_name())]
            done = end
    return "".join([*pieces, document.text[done:]])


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
