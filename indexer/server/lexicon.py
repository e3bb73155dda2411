"""Reading an index on a server."""

from __future__ import annotations

import base64
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from es_mappings.keys import index_keys
from indexer.entries import FORMAT_VERSION, LONGEST_NAME, entry_order, search_words
from indexer.lexicon import Entry, Gene, IndexInfo, LexiconError, LexiconUnavailableError, Ortholog, Retirement
from indexer.server import layout, queries
from indexer.server.address import Address
from indexer.server.connection import Connection, Json, MissingIndexError

if TYPE_CHECKING:
    from elasticsearch.dsl.query import Query

    from species.taxonomy import Taxonomy

T = TypeVar("T")

# A server allows 10,000 hits and 65,536 terms in a search, and queues about 1,000 searches.
PAGE = 10_000
TERMS = 4_000
SEARCHES = 200


class ServerLexicon:
    """It keeps to the generation that the alias named when it was opened, so a run never mixes two sets of data."""

    def __init__(self, url: str) -> None:
        address = Address.parse(url)
        self._where = f"{address.nodes[0]}/{address.name}"
        self._connection, self._closed = Connection(address), False
        try:
            self.generation, self._info = self._open(address.name)
        except BaseException:
            self.close()
            raise

    def info(self) -> IndexInfo:
        return self._info

    def taxonomy(self) -> Taxonomy:
        return self._taxonomy

    def lookup(self, keys: Collection[str], tax_ids: Collection[int]) -> dict[str, list[Entry]]:
        wanted, taxa = set(keys), sorted(self._info.genes.keys() & map(int, tax_ids))
        filters = (queries.all_of(keys=some, tax_id=part) for some in _parts(sorted(wanted)) for part in _parts(taxa))
        found: dict[str, list[Entry]] = {}
        keys_of = cache(index_keys)  # Orthologues share most of their names.
        for entry in sorted(set(self._entries(filters)), key=entry_order):
            for key in keys_of(entry.name):
                if key in wanted:
                    found.setdefault(key, []).append(entry)
        return dict(sorted(found.items()))

    def search(self, queries: Sequence[tuple[str, int]], top: int = 50) -> list[list[Entry]]:
        asked = [(frozenset(search_words(name)), int(tax_id)) for name, tax_id in queries]
        # No name has more words than characters, and the server would refuse so many clauses.
        possible = [q for q in dict.fromkeys(asked) if 0 < len(q[0]) <= LONGEST_NAME and q[1] in self._info.genes]
        found = dict(zip(possible, self._holding_words(possible, top), strict=True)) if top > 0 else {}
        return [list(found.get(question, ())) for question in asked]

    def genes(self, gene_ids: Collection[int]) -> dict[int, Gene]:
        sources = self._sources("gene", gene_ids)
        return {source["gene_id"]: Gene._make(map(source.get, Gene._fields)) for source in sources}

    def names(self, gene_ids: Collection[int]) -> dict[int, list[Entry]]:
        filters = (queries.all_of(kind="name", gene_id=part) for part in _parts(sorted(set(map(int, gene_ids)))))
        found: dict[int, list[Entry]] = {}
        for entry in sorted(self._entries(filters), key=entry_order):
            found.setdefault(entry.gene_id, []).append(entry)
        return dict(sorted(found.items()))

    def orthologs(self, gene_ids: Collection[int]) -> dict[int, list[Ortholog]]:
        sources = self._sources("orthologs", gene_ids)
        return {source["gene_id"]: list(map(Ortholog._make, source["orthologs"])) for source in sources}

    def retired(self, gene_ids: Collection[int]) -> dict[int, Retirement]:
        sources = self._sources("retired", gene_ids)
        return {source["gene_id"]: Retirement._make(map(source.get, Retirement._fields)) for source in sources}

    def user_names(self) -> list[Entry]:
        return sorted(self._entries([queries.all_of(column="user")]), key=entry_order)

    def close(self) -> None:
        self._closed = True
        self._connection.close()

    def _open(self, alias: str) -> tuple[str, IndexInfo]:
        try:
            [reply] = self._connection.search(alias, [queries.documents([layout.document_id("fact", "info")])])
        except MissingIndexError:
            raise LexiconError(f"{self._where}: no such index; make one with `genepin index build`") from None
        try:
            [hit] = reply["hits"]["hits"]
            if (version := hit["_source"]["format_version"]) != FORMAT_VERSION:
                raise LexiconError(
                    f"{self._where}: the index has format {version} and this genepin reads format {FORMAT_VERSION}; "
                    "upgrade genepin, or build the index again"
                )
            return hit["_index"], IndexInfo.from_json(hit["_source"]["value"])
        except (ValueError, LookupError, TypeError):
            raise LexiconError(f"{self._where}: not a genepin index, or a damaged one") from None

    @cached_property
    def _taxonomy(self) -> Taxonomy:
        from species.taxonomy import Taxonomy

        try:
            [[hit]] = self._hits([queries.documents([layout.document_id("fact", "taxonomy")])])
            return Taxonomy.from_bytes(base64.b64decode(hit["_source"]["value"]))
        except (ValueError, LookupError):
            raise LexiconError(f"{self._where}: the index's taxonomy is damaged; build the index again") from None

    def _holding_words(self, questions: list[tuple[frozenset[str], int]], top: int) -> list[list[Entry]]:
        return self._pages([queries.holding_words(*question) for question in questions], top)

    def _entries(self, filters: Iterable[Query]) -> Iterator[Entry]:
        return (entry for entries in self._pages(list(filters)) for entry in entries)

    def _pages(self, filters: list[Query], top: int = 2**62) -> list[list[Entry]]:
        """The first `top` entries of each filter, in the order of their rows, however many pages that takes."""
        rows: list[list[str]] = [[] for _ in filters]
        size, unfinished = min(top, PAGE), list(zip(filters, rows, strict=True))
        while unfinished:
            pages = self._hits([queries.rows(query, size, got[-1] if got else None) for query, got in unfinished])
            for (_, got), hits in zip(unfinished, pages, strict=True):
                got += [hit["sort"][0] for hit in hits]
            full = (asked for asked, hits in zip(unfinished, pages, strict=True) if len(hits) == size)
            unfinished = [(query, got) for query, got in full if len(got) < top]
        return [list(map(layout.unpack_row, got[:top])) for got in rows]

    def _sources(self, kind: str, gene_ids: Collection[int]) -> list[Json]:
        ids = [layout.document_id(kind, gene_id) for gene_id in sorted(set(map(int, gene_ids)))]
        pages = self._hits([queries.documents(part) for part in _parts(ids)])
        return sorted((hit["_source"] for hits in pages for hit in hits), key=lambda source: source["gene_id"])

    def _hits(self, bodies: list[dict[str, Any]]) -> list[list[Json]]:
        if self._closed:
            raise LexiconError(f"{self._where}: the index has been closed")
        try:
            replies = [r for part in _parts(bodies, SEARCHES) for r in self._connection.search(self.generation, part)]
        except MissingIndexError:
            raise LexiconUnavailableError(
                f"{self._where}: the index was deleted, or replaced twice, while it was in use; start again"
            ) from None
        return [reply["hits"]["hits"] for reply in replies]


def _parts(items: list[T], size: int = TERMS) -> Iterator[list[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
