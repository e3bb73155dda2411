"""Which of a gene's names go into an index."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from indexer.entries import COLUMN_RANKS, LONGEST_NAME, MOST_GENES_OF_A_NAME
from indexer.lexicon import Entry, Gene
from indexer.ncbi import GeneRow


class Record(NamedTuple):
    """A gene with all its entries, in `entry_order`."""

    gene: Gene
    entries: list[Entry]


def make_record(gene: Gene, names: dict[str, str], more: Iterable[tuple[str, str]], papers: int) -> Record:
    """A name is kept once, under its best column; a user's synonym is kept besides, to stay known as the user's."""
    own = set()
    for name, column in more:
        if column == "user":
            own.add((name, column))
        elif name not in names or COLUMN_RANKS[column] < COLUMN_RANKS[names[name]]:
            names[name] = column
    ranked = sorted([(COLUMN_RANKS[column], name, column) for name, column in (*names.items(), *own)])
    entries = [Entry(name, gene.tax_id, gene.gene_id, col) for _, name, col in ranked if len(name) <= LONGEST_NAME]
    return Record(gene if papers == gene.publications else gene._replace(publications=papers), entries)


def cap_common_names(rows: Iterable[GeneRow]) -> Iterator[GeneRow]:
    """Counted column by column, so that a common alias never costs a gene its symbol. NCBI groups rows by taxon."""
    tax_id = None
    for row in rows:
        if row.gene.tax_id != tax_id:
            tax_id = row.gene.tax_id
            holders: dict[str, dict[str, int]] = {column: {} for column in COLUMN_RANKS}
        for name, column in list(row.names.items()):
            if column != "xref":
                counts = holders[column]
                counts[name] = count = counts.get(name, 0) + 1
                if count > MOST_GENES_OF_A_NAME:
                    del row.names[name]
        yield row
