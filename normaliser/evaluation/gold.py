"""What predictions are scored against."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from normaliser.documents import Document
from normaliser.errors import GenepinError
from normaliser.evaluation.answers import Answers, answers_of_documents
from normaliser.evaluation.bc2gm import read_bc2gm
from normaliser.formats.reading import read_documents


@dataclass(frozen=True)
class Gold:
    """`genes` has each document's Gene IDs. A gene list has only those: no `mentions`, and no texts of its own."""

    kind: Literal["mentions", "gene list", "bc2gm"]
    documents: tuple[Document, ...]
    mentions: Answers
    genes: Mapping[str, frozenset[int]]


def read_gold(source: str | os.PathLike[str], texts: str | os.PathLike[str] | None = None) -> Gold:
    """Read a PubTator or BioC file, a folder in BC2GM's layout, or a `*.genelist` with the file of its `texts`."""
    path = Path(source)
    if path.suffix.lower() == ".genelist":
        return Gold("gene list", tuple(read_documents(texts)) if texts else (), {}, _read_gene_list(path))
    if texts:
        raise GenepinError(f"{path}: only a gene list (*.genelist) takes its texts from another file")
    is_bc2gm = (path / "GENE.eval").is_file()
    documents = tuple(read_bc2gm(path) if is_bc2gm else read_documents(path))
    mentions = answers_of_documents(documents)
    if not any(mentions.values()):
        raise GenepinError(f"{path}: no gene is annotated; give PubTator, BioC, a *.genelist or a BC2GM folder")
    genes = {
        name: frozenset(gene for answer in spans.values() for gene in answer.genes) for name, spans in mentions.items()
    }
    return Gold("bc2gm" if is_bc2gm else "mentions", documents, mentions, genes)


def _read_gene_list(path: Path) -> dict[str, frozenset[int]]:
    """Rows of a document's ID and a Gene ID. Comments, and a title or header above the first row, are passed over."""
    genes: dict[str, frozenset[int]] = {}
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            document, gene_id, *_ = (*(field.strip().strip('"') for field in line.split("\t")), "")
            if document and gene_id.isdecimal() and not document.startswith("#"):
                genes[document] = genes.get(document, frozenset()) | {int(gene_id)}
            elif document[:1].isdecimal() or (genes and line.strip() and not document.startswith("#")):
                raise GenepinError(f"{path}: line {number} is not a document's ID, a tab and a Gene ID")
    if not genes:
        raise GenepinError(f"{path}: no line has a document's ID, a tab and a Gene ID")
    return genes
