"""Results as aligned text, for people to read."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten
from typing import IO

from normaliser.formats.labels import aligned, counted, printable, species_label
from normaliser.formats.rows import one_line
from normaliser.results import Mention, Result

LEADING_GENES = 8
TITLE_WIDTH = 90


def write_table(results: Iterable[Result], out: IO[bytes], rows: str) -> None:
    for number, result in enumerate(results):
        lines = [*([""] if number else []), *_lines(result, rows)]
        out.write("".join(f"{printable(line)}\n" for line in lines).encode())


def _lines(result: Result, rows: str) -> Iterator[str]:
    document = result.document
    start, end, section = document.passages[0]
    title = shorten(document.text[start:end][:1000], TITLE_WIDTH, placeholder=" ...") if section == "title" else ""
    yield f"Document {document.id}: {title}" if title else f"Document {document.id}"
    if not (result.genes if rows == "genes" else result.mentions):
        yield "  no genes found"
    elif rows == "genes":
        ranked = [
            (g.symbol, g.gene_id, species_label(g.tax_id), g.mentions, f"{g.confidence:.2f}", ", ".join(g.sections))
            for g in result.genes
        ]
        yield from _indented([("Symbol", "Gene ID", "Species", "Mentions", "Confidence", "Sections"), *ranked])
    else:
        header = ("Span", "Mention", "Symbol", "Gene ID", "Species", "Confidence")
        yield from _indented([header, *map(_mention_cells, result.mentions)])
        if len(result.mentions) > len(result.genes) > 1:
            leading = ", ".join(gene.symbol for gene in result.genes[:LEADING_GENES])
            more = ", ..." if len(result.genes) > LEADING_GENES else ""
            yield f"  {counted(len(result.genes), 'gene')}, the most central first: {leading}{more}"


def _mention_cells(mention: Mention) -> tuple[str, ...]:
    symbols = ", ".join(gene.symbol for gene in mention.genes) or "(not linked)"
    if mention.type == "family":
        members = [gene.symbol for gene in mention.members]
        symbols = f"(family: {', '.join(members[:3])}{', ...' if members[3:] else ''})" if members else "(family)"
    return (
        f"{mention.start}-{mention.end}",
        one_line(mention.text),
        symbols,
        ", ".join(str(gene.gene_id) for gene in mention.genes) or "-",
        ", ".join(map(species_label, mention.tax_ids)) or "-",
        f"{mention.confidence:.2f}",
    )


def _indented(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    return aligned([["", *map(str, row)] for row in rows])
