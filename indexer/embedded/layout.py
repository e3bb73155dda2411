"""How an index is laid out in SQLite."""

from indexer.entries import COLUMN_RANKS, MOST_WORDS
from indexer.lexicon import COLUMNS, Entry

APPLICATION_ID = int.from_bytes(b"gpin")
SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB);
CREATE TABLE genes (
    gene_id INTEGER PRIMARY KEY, tax_id INTEGER, symbol TEXT, description TEXT, chromosome TEXT, map_location TEXT,
    gene_type TEXT, publications INTEGER, name_count INTEGER, names TEXT
);
CREATE TABLE keys (
    key TEXT, tax_id INTEGER, gene_id INTEGER, rank INTEGER, name TEXT, PRIMARY KEY (key, tax_id, gene_id, rank, name)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5(text, content='', columnsize=0, detail=none, tokenize="ascii tokenchars '._'");
CREATE TABLE orthologs (gene_id INTEGER PRIMARY KEY, others TEXT);
CREATE TABLE retired (gene_id INTEGER PRIMARY KEY, tax_id INTEGER, symbol TEXT, replaced_by INTEGER);
CREATE TABLE user_names (
    tax_id INTEGER, gene_id INTEGER, name TEXT, PRIMARY KEY (tax_id, gene_id, name)
) WITHOUT ROWID;
"""
MOST_NAMES_OF_A_GENE = 2**16

_LETTERS = {column: chr(ord("a") + rank) for column, rank in COLUMN_RANKS.items()}
_COLUMNS = dict(zip(_LETTERS.values(), COLUMNS, strict=True))


def pack_names(entries: list[Entry]) -> str:
    """A line for each entry: a letter for its column, then its name."""
    return "\n".join([_LETTERS[entry.column] + entry.name for entry in entries])


def unpack_names(packed: str, tax_id: int, gene_id: int) -> list[Entry]:
    return [unpack_name(line, tax_id, gene_id) for line in packed.split("\n") if line]


def unpack_name(line: str, tax_id: int, gene_id: int) -> Entry:
    return Entry(line[1:], tax_id, gene_id, _COLUMNS[line[0]])


def word_row(words: int, gene_id: int, position: int) -> int:
    """The row of a gene's nth entry in `words`. Rows ascend in `search_order`, so a search stops at its top hits."""
    return min(words, MOST_WORDS) << 56 | gene_id << 16 | position


def gene_and_position(row: int) -> tuple[int, int]:
    return row >> 16 & 2**40 - 1, row & 2**16 - 1


def taxon_words(words: set[str], tax_id: int) -> str:
    """Each word carries its TaxID, so that a search costs the same however many taxa there are."""
    return f"{tax_id}_" + f" {tax_id}_".join(words)
