"""What the other files say about genes, kept on disk while gene_info streams past."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from indexer.lexicon import Ortholog

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -32000;
CREATE TABLE papers (gene_id INTEGER PRIMARY KEY, papers INTEGER, source INTEGER);
CREATE TABLE added_names (gene_id INTEGER, name TEXT, kind TEXT, PRIMARY KEY (gene_id, name, kind)) WITHOUT ROWID;
CREATE TABLE earlier_symbols (gene_id INTEGER, symbol TEXT, PRIMARY KEY (gene_id, symbol)) WITHOUT ROWID;
CREATE TABLE written (gene_id INTEGER PRIMARY KEY);
CREATE TABLE orthologs (gene_id INTEGER, other_tax_id INTEGER, other_gene_id INTEGER);
"""
_AMONG = "WHERE gene_id IN (SELECT value FROM json_each(?))"


class SideTables:
    def __init__(self) -> None:
        # An empty name makes a file that SQLite removes by itself, even if the process is killed.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(_SCHEMA)

    def add_papers(self, counts: Iterable[tuple[int, int]], source: int) -> None:
        """Counts add up within a source, and replace those of another."""
        self._database.executemany(
            f"INSERT INTO papers VALUES (?, ?, {source}) ON CONFLICT (gene_id) DO UPDATE "
            "SET papers = excluded.papers + papers * (source = excluded.source), source = excluded.source",
            counts,
        )

    def add_names(self, names: Iterable[tuple[int, str]], column: str) -> None:
        rows = ((gene_id, name, column) for gene_id, name in names)
        self._database.executemany("INSERT OR IGNORE INTO added_names VALUES (?, ?, ?)", rows)

    def add_earlier_symbols(self, symbols: Iterable[tuple[int, str]]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO earlier_symbols VALUES (?, ?)", symbols)

    def add_orthologs(self, links: Iterable[tuple[int, int, int]]) -> None:
        self._database.executemany("INSERT INTO orthologs VALUES (?, ?, ?)", links)

    def papers(self, gene_ids: Collection[int]) -> dict[int, int]:
        return dict(self._among("SELECT gene_id, papers FROM papers", gene_ids))

    def added_names(self, gene_ids: Collection[int]) -> defaultdict[int, list[tuple[str, str]]]:
        """Each gene's (name, column) pairs."""
        names = defaultdict(list)
        for gene_id, name, column in self._among("SELECT * FROM added_names", gene_ids):
            names[gene_id].append((name, column))
        return names

    def earlier_symbols(self, gene_ids: Collection[int]) -> list[tuple[int, str]]:
        return self._among("SELECT * FROM earlier_symbols", gene_ids).fetchall()

    def orthologs(self) -> Iterator[tuple[int, list[Ortholog]]]:
        links = self._database.execute("SELECT DISTINCT * FROM orthologs ORDER BY 1, 2, 3")
        for gene_id, run in groupby(links, key=lambda link: link[0]):
            yield gene_id, [Ortholog(tax_id, other) for _, tax_id, other in run]

    def claim(self, gene_ids: Collection[int]) -> set[int]:
        """Mark the genes as written, and return those that were not yet."""
        new = self.unwritten(gene_ids)
        self._database.execute("INSERT INTO written SELECT value FROM json_each(?)", [json.dumps(sorted(new))])
        return new

    def unwritten(self, gene_ids: Collection[int]) -> set[int]:
        return set(gene_ids) - {gene_id for (gene_id,) in self._among("SELECT gene_id FROM written", gene_ids)}

    def mentioned_genes(self) -> Iterator[int]:
        """Those with a count of papers or an added name."""
        rows = self._database.execute("SELECT gene_id FROM papers UNION SELECT gene_id FROM added_names ORDER BY 1")
        return (gene_id for (gene_id,) in rows)

    def close(self) -> None:
        self._database.close()

    def _among(self, select: str, gene_ids: Collection[int]) -> sqlite3.Cursor:
        return self._database.execute(f"{select} {_AMONG}", [json.dumps(list(gene_ids))])
