"""One self-contained page of results, and the same view of one result for a notebook."""

from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from typing import IO
from urllib.parse import quote

from normaliser.documents import Document
from normaliser.formats.highlighting import gene_link, highlighted_text, link, species_chip, style_sheet
from normaliser.formats.labels import counted
from normaliser.results import RankedGene, Result

OVERVIEW_GENES = 24
_CITATIONS = {
    "pmid": ("PMID ", "https://pubmed.ncbi.nlm.nih.gov/"),
    "pmcid": ("", "https://pmc.ncbi.nlm.nih.gov/articles/"),
    "doi": ("doi:", "https://doi.org/"),
}
_OPENING = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Genes found by genepin</title>
<style>body {{ margin: 0; background: #f3f4f6 }}
{style}</style>
</head>
<body><main class="genepin report">
"""
_LEGEND = (
    '<span class="mention"><mark>gene</mark></span> <span class="mention unsure"><mark>less certain</mark></span> '
    '<span class="mention family"><mark>family</mark></span> '
    '<span class="mention unlinked"><mark>not linked</mark></span>'
)


def write_report(results: Iterable[Result], out: IO[bytes]) -> None:
    """The overview is written last, so that results stream, and the style sheet shows it first."""
    out.write(_OPENING.format(style=style_sheet()).encode())
    documents = mentions = 0
    genes: dict[int, RankedGene] = {}
    frequency: Counter[int] = Counter()
    for result in results:
        out.write(_article(result).encode(errors="replace"))
        documents, mentions = documents + 1, mentions + len(result.mentions)
        genes |= {gene.gene_id: gene for gene in result.genes}
        frequency.update(gene.gene_id for gene in result.genes)
    totals = f"{counted(len(genes), 'gene')} in {counted(documents, 'document')}"
    taxa = Counter(gene.tax_id for gene in genes.values()).most_common(8)
    shared = "".join(
        f"<li>{gene_link(genes[gene_id])} {species_chip(genes[gene_id].tax_id)} <small>{count}</small></li>"
        for gene_id, count in frequency.most_common(OVERVIEW_GENES)
        if count > 1
    )
    out.write(
        f'<header class="overview"><small class="brand">genepin</small><h1>{totals}</h1>'
        f"<p>{counted(mentions, 'mention')}. Point at one, or tab to it, to see why it was linked.</p>"
        f'<p class="legend">{_LEGEND} {" ".join(species_chip(tax_id) for tax_id, _ in taxa)}</p>'
        f"{f'<h2>Found in the most documents</h2><ul>{shared}</ul>' if shared else ''}"
        "</header>\n</main></body></html>\n".encode()
    )


def result_html(result: Result) -> str:
    """A fragment with its own style, which touches nothing outside it."""
    return f'<style>{style_sheet()}</style><div class="genepin">{_article(result)}</div>'


def _article(result: Result) -> str:
    top = result.genes[0].score if result.genes else 0
    ranked = "".join(_ranked_gene(gene, top) for gene in result.genes)
    listing = f"<h2>{counted(len(result.genes), 'gene')}, most central first</h2><ol>{ranked}</ol>"
    return (
        f'<article><div class="text"><div class="source">{" · ".join(_citations(result.document))}</div>\n'
        f"{highlighted_text(result)}</div>\n"
        f"<aside>{listing if ranked else '<h2>No genes found</h2>'}</aside></article>\n"
    )


def _citations(document: Document) -> Iterator[str]:
    if document.id not in (document.metadata.get(key) for key in _CITATIONS):
        yield f"Document {escape(document.id)}"
    for key, (label, address) in _CITATIONS.items():
        if value := document.metadata.get(key):
            yield link(address + quote(value), label + escape(value))
    if document.metadata.get("retracted") == "true":
        yield '<b class="retracted">Retracted</b>'


def _ranked_gene(gene: RankedGene, top: float) -> str:
    return (
        f'<li><details><summary style="--share:{gene.score / (top or 1):.0%}"><b>{gene_link(gene)}</b> '
        f"{species_chip(gene.tax_id)} <small>{counted(gene.mentions, 'mention')}</small></summary>"
        f"<blockquote>{escape(gene.evidence)}</blockquote>"
        f"<small>Gene {gene.gene_id} · {gene.confidence:.0%} confidence · {escape(', '.join(gene.sections))}</small>"
        "</details></li>"
    )
