"""The rules about entries that every back end shares, so that they all give the same answers."""

from es_mappings.keys import name_tokens
from indexer.lexicon import COLUMNS, Entry

# Raise this whenever the keys, these rules or a back end's layout change.
FORMAT_VERSION = 1
LONGEST_NAME = 500
# "ncRNA" and "hypothetical protein" belong to thousands of genes. The first so many of a taxon keep such a name,
# which is enough to call it ambiguous.
MOST_GENES_OF_A_NAME = 50
MOST_WORDS = 127
COLUMN_RANKS = {column: rank for rank, column in enumerate(COLUMNS)}


def entry_order(entry: Entry) -> tuple[int, int, int, str]:
    """The order of `Lexicon.lookup` and `Lexicon.names`."""
    return entry.tax_id, entry.gene_id, COLUMN_RANKS[entry.column], entry.name


def search_words(name: str) -> set[str]:
    return set(name_tokens(name))


def is_searchable(entry: Entry) -> bool:
    """A cross-reference is found by its key alone: 5 is not a part of the name HGNC:5."""
    return entry.column != "xref"


def search_order(entry: Entry) -> tuple[int, int, int, str]:
    """The order in which `Lexicon.search` cuts and returns its hits."""
    return min(len(search_words(entry.name)), MOST_WORDS), entry.gene_id, COLUMN_RANKS[entry.column], entry.name
