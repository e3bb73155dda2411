"""Reading an index file."""

from __future__ import annotations

import json
import sqlite3
import threading
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from indexer.embedded import layout
from indexer.entries import FORMAT_VERSION, search_words
from indexer.lexicon import COLUMNS, Entry, Gene, IndexInfo, LexiconError, Ortholog, Retirement

if TYPE_CHECKING:
    from species.taxonomy import Taxonomy

# With this few taxa, reading all the rows of a key is quicker than seeking each taxon's.
FEW_TAXA = 40
_LIST = "(SELECT value FROM json_each(?))"
# A named tuple's own constructor is Python code, and costs as much as SQLite's finding the row.
_new = tuple.__new__


class EmbeddedLexicon:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            cause = "this is a folder, not an index" if path.is_dir() else "no such index"
            raise LexiconError(f"{path}: {cause}; make one with `genepin index build`")
        self._path, self._turn = path, _Turn(path)
        with path.open("rb") as stored:
            header = stored.read(72)
        if header[68:] != layout.APPLICATION_ID.to_bytes(4):
            raise LexiconError(f"{path}: not a genepin index, or a damaged one; make one with `genepin index build`")
        if (version := int.from_bytes(header[60:64])) != FORMAT_VERSION:
            raise LexiconError(
                f"{path}: the index has format {version} and this genepin reads format {FORMAT_VERSION}; "
                "upgrade genepin, or build the index again"
            )
        with self._turn:
            # A finished index is only ever replaced by another file, so readers need no locks.
            uri = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
            try:
                # Filling a large cache costs more than reading pages again from the system's own.
                self._database.execute("PRAGMA cache_size = -2000")
                self._info = IndexInfo.from_json(self._fact("info"))
            except BaseException:
                self._database.close()
                raise

    def info(self) -> IndexInfo:
        return self._info

    def taxonomy(self) -> Taxonomy:
        return self._taxonomy

    def lookup(self, keys: Collection[str], tax_ids: Collection[int]) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        taxon = "+tax_id" if len(tax_ids) > 1 and len(self._info.genes) <= FEW_TAXA else "tax_id"
        question = f"SELECT * FROM keys WHERE key IN {_LIST} AND {taxon} IN {_LIST} ORDER BY 1, 2, 3, 4, 5"
        with self._turn:
            rows = self._database.execute(question, (json.dumps(sorted(keys)), _json_ids(tax_ids)))
            for key, tax_id, gene_id, rank, name in rows:
                found.setdefault(key, []).append(_new(Entry, (name, tax_id, gene_id, COLUMNS[rank])))
        return found

    def search(self, queries: Sequence[tuple[str, int]], top: int = 50) -> list[list[Entry]]:
        with self._turn:
            return [self._search(name, tax_id, top) for name, tax_id in queries]

    def genes(self, gene_ids: Collection[int]) -> dict[int, Gene]:
        with self._turn:
            return {row[0]: _new(Gene, row) for row in self._by_gene(", ".join(Gene._fields), "genes", gene_ids)}

    def names(self, gene_ids: Collection[int]) -> dict[int, list[Entry]]:
        with self._turn:
            rows = self._by_gene("names, tax_id, gene_id", "genes", gene_ids)
            return {row[2]: layout.unpack_names(*row) for row in rows if row[0]}

    def orthologs(self, gene_ids: Collection[int]) -> dict[int, list[Ortholog]]:
        with self._turn:
            rows = self._by_gene("*", "orthologs", gene_ids)
            return {gene_id: list(map(Ortholog._make, json.loads(others))) for gene_id, others in rows}

    def retired(self, gene_ids: Collection[int]) -> dict[int, Retirement]:
        with self._turn:
            return {row[0]: Retirement._make(row) for row in self._by_gene("*", "retired", gene_ids)}

    def user_names(self) -> list[Entry]:
        with self._turn:
            rows = self._database.execute("SELECT * FROM user_names ORDER BY 1, 2, 3")
            return [Entry(name, tax_id, gene_id, "user") for tax_id, gene_id, name in rows]

    def close(self) -> None:
        with self._turn:
            self._database.close()

    @cached_property
    def _taxonomy(self) -> Taxonomy:
        from species.taxonomy import Taxonomy

        with self._turn:
            return Taxonomy.from_bytes(self._fact("taxonomy"))

    def _search(self, name: str, tax_id: int, top: int) -> list[Entry]:
        if not (words := search_words(name)) or top < 1 or tax_id not in self._info.genes:
            return []
        every_word = " ".join(f'"{word}"' for word in layout.taxon_words(words, tax_id).split())
        rows = self._database.execute("SELECT rowid FROM words(?) ORDER BY rowid LIMIT ?", (every_word, top))
        hits = [layout.gene_and_position(row) for (row,) in rows]
        names = dict(self._by_gene("gene_id, names", "genes", {gene_id for gene_id, _ in hits})) if hits else {}
        return [layout.unpack_name(names[gene].split("\n")[position], tax_id, gene) for gene, position in hits]

    def _by_gene(self, columns: str, table: str, gene_ids: Collection[int]) -> sqlite3.Cursor:
        return self._database.execute(f"SELECT {columns} FROM {table} WHERE gene_id IN {_LIST}", [_json_ids(gene_ids)])

    def _fact(self, name: str) -> Any:
        [(value,)] = self._database.execute("SELECT value FROM facts WHERE name = ?", [name])
        return value


class _Turn:
    """One thread's turn at the connection, in which any sign of damage becomes one clear line."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._lock.release()
        if isinstance(error, sqlite3.ProgrammingError):
            raise LexiconError(f"{self._path}: the index has been closed") from error
        if isinstance(error, sqlite3.DatabaseError | ValueError | LookupError):
            cause = str(error).partition("\n")[0][:80]
            raise LexiconError(f"{self._path}: the index is damaged ({cause}); delete it and build it again") from error


def _json_ids(ids: Collection[int]) -> str:
    return json.dumps(sorted(ids), default=int)
