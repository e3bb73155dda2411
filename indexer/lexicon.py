"""What every back end offers. A back end only retrieves: no answer may depend on an engine's score or order."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from species.taxonomy import Taxonomy

# Where a name came from, the most authoritative first.
COLUMNS = (
    "authority_symbol",
    "symbol",
    "user",
    "previous_symbol",
    "authority_name",
    "description",
    "synonym",
    "other_designation",
    "locus_tag",
    "xref",
)


class LexiconError(Exception):
    """An index or one of its sources cannot be used. The message is one line for the user."""


class LexiconUnavailableError(LexiconError):
    """The search server cannot be reached, or cannot give a whole answer."""


class Entry(NamedTuple):
    """One name of one gene, from one of `COLUMNS`."""

    name: str
    tax_id: int
    gene_id: int
    column: str


class Gene(NamedTuple):
    """`symbol` is the nomenclature authority's where there is one. Unknown text is empty."""

    gene_id: int
    tax_id: int
    symbol: str
    description: str
    chromosome: str
    map_location: str
    gene_type: str
    publications: int


class Ortholog(NamedTuple):
    tax_id: int
    gene_id: int


class Retirement(NamedTuple):
    gene_id: int
    tax_id: int
    symbol: str
    replaced_by: int | None


class Source(NamedTuple):
    name: str
    date: str


@dataclass(frozen=True)
class IndexInfo:
    """`genes` and `dates` are by TaxID. `fingerprint` changes with the data and not with the back end."""

    format_version: int
    genes: Mapping[int, int]
    names: int
    dates: Mapping[int, str]
    sources: tuple[Source, ...]
    fingerprint: str

    def to_json(self) -> str:
        taxa = [{"tax_id": tax_id, "genes": genes, "date": self.dates[tax_id]} for tax_id, genes in self.genes.items()]
        sources = [source._asdict() for source in self.sources]
        counts = {"format_version": self.format_version, "fingerprint": self.fingerprint, "names": self.names}
        return json.dumps({**counts, "taxa": taxa, "sources": sources})

    @classmethod
    def from_json(cls, text: str | bytes) -> IndexInfo:
        stored = json.loads(text)
        genes = {taxon["tax_id"]: taxon["genes"] for taxon in stored["taxa"]}
        dates = {taxon["tax_id"]: taxon["date"] for taxon in stored["taxa"]}
        sources = tuple(Source(**source) for source in stored["sources"])
        return cls(stored["format_version"], genes, stored["names"], dates, sources, stored["fingerprint"])


class Lexicon(Protocol):
    """Every question is a batch, and what is not found is left out of the answer. Safe to share between threads."""

    def info(self) -> IndexInfo: ...

    def taxonomy(self) -> Taxonomy: ...

    def lookup(self, keys: Collection[str], tax_ids: Collection[int]) -> dict[str, list[Entry]]:
        """Entries by key (see `es_mappings.keys`), ordered by TaxID, Gene ID, column and name."""

    def search(self, queries: Sequence[tuple[str, int]], top: int = 50) -> list[list[Entry]]:
        """For each (name, TaxID), the entries that hold all the name's tokens, those with the fewest others first."""

    def genes(self, gene_ids: Collection[int]) -> dict[int, Gene]: ...

    def names(self, gene_ids: Collection[int]) -> dict[int, list[Entry]]:
        """Every name of each gene."""

    def orthologs(self, gene_ids: Collection[int]) -> dict[int, list[Ortholog]]:
        """In both directions: a human gene gives its mouse orthologue, and that gives the human gene."""

    def retired(self, gene_ids: Collection[int]) -> dict[int, Retirement]: ...

    def user_names(self) -> list[Entry]:
        """The user's own synonyms, which are looked for in every text."""

    def close(self) -> None: ...
