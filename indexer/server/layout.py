"""How an index is laid out in documents. `es_mappings.mappings` says how their fields are indexed."""

from collections.abc import Iterator
from typing import Any

from es_mappings.keys import index_keys
from indexer.entries import FORMAT_VERSION, search_order
from indexer.lexicon import COLUMNS, Entry, Ortholog, Retirement
from indexer.records import Record

# A document's ID, and its source.
Document = tuple[str, dict[str, Any]]


def document_id(kind: str, subject: int | str) -> str:
    return f"{kind[0]}{subject}"


def record_documents(record: Record, edition: int) -> Iterator[Document]:
    gene, entries = record
    yield document_id("gene", gene.gene_id), {"kind": "gene", "edition": edition, **gene._asdict()}
    for position, entry in enumerate(entries):
        source = {
            "kind": "name",
            "edition": edition,
            "tax_id": entry.tax_id,
            "gene_id": entry.gene_id,
            "column": entry.column,
            "name": entry.name,
            "keys": index_keys(entry.name),
            "row": pack_row(entry),
        }
        yield f"n{gene.gene_id}.{position}", source


def orthologs_document(gene_id: int, others: list[Ortholog], edition: int) -> Document:
    source = {"kind": "orthologs", "edition": edition, "gene_id": gene_id, "orthologs": others}
    return document_id("orthologs", gene_id), source


def retired_document(retirement: Retirement) -> Document:
    return document_id("retired", retirement.gene_id), {"kind": "retired", **retirement._asdict()}


def fact_document(name: str, value: str, edition: int) -> Document:
    source = {"kind": "fact", "edition": edition, "format_version": FORMAT_VERSION, "value": value}
    return document_id("fact", name), source


def pack_row(entry: Entry) -> str:
    """Rows are unique and ascend in `search_order`, so sorting by them cuts a search and pages a lookup."""
    words, gene_id, rank, name = search_order(entry)
    return f"{words:02x} {gene_id:010x} {rank:x} {entry.tax_id} {name}"


def unpack_row(row: str) -> Entry:
    _, gene_id, rank, tax_id, name = row.split(" ", 4)
    return Entry(name, int(tax_id), int(gene_id, 16), COLUMNS[int(rank, 16)])
