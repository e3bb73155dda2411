"""The lexicon behind a bounded memory, so that a batch asks only for what earlier batches did not."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

from indexer.lexicon import Entry, Gene, Lexicon, Ortholog
from species.mentions import HUMAN, MOUSE, RAT

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")

# These are always asked, since they lend their names to the other vertebrates.
LENDERS = (HUMAN, MOUSE, RAT)


class Cache(Generic[_Key, _Value]):
    """Two generations: when the young one is full it becomes the old one, and what was not used again is forgotten."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._young: dict[_Key, _Value] = {}
        self._old: dict[_Key, _Value] = {}

    def fetch(
        self, keys: Iterable[_Key], load: Callable[[list[_Key]], Mapping[_Key, _Value]], default: _Value
    ) -> dict[_Key, _Value]:
        young, old = self._young, self._old
        found, missing = dict.fromkeys(keys, default), []
        for key in found:
            if key in young:
                found[key] = young[key]
            elif key in old:
                found[key] = old[key]
            else:
                missing.append(key)
        if missing:
            found.update(load(missing))
        young.update(found)
        if len(young) > self._size:
            self._young, self._old = {}, young
        return found


class Catalogue:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.taxonomy = lexicon.taxonomy()
        self._entries: Cache[str, list[Entry]] = Cache(25_000)
        self._genes: Cache[int, Gene | None] = Cache(15_000)
        self._orthologs: Cache[int, list[Ortholog]] = Cache(10_000)

    def entries(self, keys: Collection[str]) -> dict[str, list[Entry]]:
        """The entries of the `LENDERS`."""
        return self._entries.fetch(keys, lambda missing: self.lexicon.lookup(missing, LENDERS), [])

    def genes(self, gene_ids: Iterable[int]) -> dict[int, Gene]:
        found = self._genes.fetch(gene_ids, self.lexicon.genes, None)
        return {gene_id: gene for gene_id, gene in found.items() if gene}

    def orthologs(self, gene_ids: Iterable[int]) -> dict[int, list[Ortholog]]:
        return self._orthologs.fetch(gene_ids, self.lexicon.orthologs, [])
