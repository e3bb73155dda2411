"""The taxa that an index knows: their names, and which of them hold genes."""

from __future__ import annotations

import json
import re
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from functools import cached_property
from typing import Literal, NamedTuple

from species.words import COMMON_NAMES, REFERENCE_STRAINS, USUAL_SPECIES

FORMAT_VERSION = 1
# NCBI files a few stray genes under 4932 and under mouse subspecies; those taxa must not hide the real genome.
LEAST_SHARE_OF_GENES = 0.2

NameClass = Literal["scientific", "synonym", "common", "acronym", "cell_line"]
Rank = Literal["genus", "species", "strain"]
RANKS: dict[str, Rank] = {"g": "genus", "s": "species", "i": "strain"}


class TaxonomyError(ValueError):
    """A taxonomy cannot be read. The message is one line for the user."""


class UnknownSpeciesError(ValueError):
    """A species is unknown, or has no genes in the index. The message is one line for the user."""


class Taxon(NamedTuple):
    """A strain is anything below a species. `parent` is a strain's species or a species' genus, or else 0."""

    tax_id: int
    parent: int
    rank: Rank
    name: str


class TaxonName(NamedTuple):
    name: str
    tax_id: int
    name_class: NameClass


@dataclass(frozen=True, repr=False)
class Taxonomy:
    """Make one with `species.sources.build_taxonomy` or `Taxonomy.of`. It is kept in columns, which load quickly."""

    _tax_ids: list[int]
    _parents: list[int]
    _ranks: str
    _scientific_names: str
    _other_names: dict[NameClass, tuple[str, list[int]]]
    _gene_counts: list[tuple[int, int]]

    @classmethod
    def of(cls, taxa: Iterable[Taxon], names: Iterable[TaxonName], genes: Mapping[int, int]) -> Taxonomy:
        """`genes` is the number of indexed genes of each TaxID."""
        ordered, letters = sorted(taxa), {rank: letter for letter, rank in RANKS.items()}
        by_class: dict[NameClass, list[TaxonName]] = defaultdict(list)
        for name in sorted(set(names), key=lambda name: (name.name_class, name.tax_id, name.name)):
            by_class[name.name_class].append(name)
        return cls(
            [taxon.tax_id for taxon in ordered],
            [taxon.parent for taxon in ordered],
            "".join(letters[taxon.rank] for taxon in ordered),
            "\n".join(taxon.name for taxon in ordered),
            {key: ("\n".join(n.name for n in rows), [n.tax_id for n in rows]) for key, rows in by_class.items()},
            sorted((tax_id, count) for tax_id, count in genes.items() if count),
        )

    def to_bytes(self) -> bytes:
        columns = [getattr(self, field.name) for field in fields(self)]
        return zlib.compress(json.dumps([FORMAT_VERSION, *columns], separators=(",", ":")).encode())

    @classmethod
    def from_bytes(cls, stored: bytes) -> Taxonomy:
        try:
            version, *columns = json.loads(zlib.decompress(stored))
            if version == FORMAT_VERSION:
                tax_ids, parents, ranks, scientific, others, genes = columns
        except (zlib.error, ValueError, TypeError) as error:
            raise TaxonomyError(f"the stored taxonomy is damaged ({error})") from error
        if version != FORMAT_VERSION:
            raise TaxonomyError(f"the stored taxonomy has format {version}, and this genepin reads {FORMAT_VERSION}")
        others = {key: tuple(column) for key, column in others.items()}
        return cls(tax_ids, parents, ranks, scientific, others, [tuple(pair) for pair in genes])

    @cached_property
    def genes(self) -> Mapping[int, int]:
        """The number of genes of each taxon that has any in the index."""
        return dict(self._gene_counts)

    def has_genes(self, tax_id: int) -> bool:
        return self.gene_taxon(tax_id) in self.genes

    def taxa(self) -> Iterator[Taxon]:
        return map(Taxon, self._tax_ids, self._parents, (RANKS[r] for r in self._ranks), self._names_in_order)

    def taxon(self, tax_id: int) -> Taxon | None:
        if (row := self._row(tax_id)) is None:
            return None
        return Taxon(tax_id, self._parents[row], RANKS[self._ranks[row]], self._names_in_order[row])

    def names(self, name_class: NameClass) -> tuple[str, list[int]]:
        """The names of one class, one to a line, and the TaxID of each line."""
        if name_class == "scientific":
            return self._scientific_names, self._tax_ids
        return self._other_names.get(name_class, ("", []))

    def name(self, tax_id: int) -> str:
        """The scientific name, or "taxon N" where the index has none."""
        taxon = self.taxon(tax_id)
        return taxon.name if taxon else f"taxon {tax_id}"

    def species_of(self, tax_id: int) -> int:
        """A strain's species (559292 gives 4932). Any other taxon gives itself."""
        row = self._row(tax_id)
        return self._parents[row] if row is not None and self._ranks[row] == "i" else tax_id

    def gene_taxon(self, tax_id: int) -> int:
        """The taxon of the same species under which the genes are filed, or `tax_id` itself if there is none."""
        holder = self._holders.get(self.species_of(tax_id))
        if holder is None:
            return tax_id
        whole_genome = self.genes.get(tax_id, 0) >= LEAST_SHARE_OF_GENES * self.genes[holder]
        return tax_id if whole_genome and tax_id not in REFERENCE_STRAINS else holder

    def usual_species(self, genus: int) -> int:
        """The species that authors mean by a genus alone, or the genus itself if none of its species has genes."""
        return USUAL_SPECIES.get(self.name(genus)) or self._indexed_species_by_genus.get(genus, genus)

    def resolve(self, species: str | int) -> int:
        """The TaxID that holds the genes of a species given by TaxID, or by a scientific or common name."""
        name = " ".join(str(species).replace("_", " ").split())
        if number := re.fullmatch(r"(?:txid|(?:ncbi)?taxon:)?([0-9]{1,12})", name, re.IGNORECASE):
            meanings: Iterable[int] = [int(number[1])]
        else:
            meanings = self._meanings(name.lower())
        first = None
        for meaning in meanings:
            first = first or meaning
            if tax_id := meaning if self.has_genes(meaning) else self._indexed_species_by_genus.get(meaning):
                return self.gene_taxon(tax_id)
        if first and (self.taxon(first) or not number):
            known = self.name(first) if self.taxon(first) else name
            raise UnknownSpeciesError(
                f"the index has no genes of {known} (TaxID {first}); add them with `genepin index update`"
            )
        raise UnknownSpeciesError(f"unknown species {name!r}; {self._advice(name.lower())}")

    def _meanings(self, name: str) -> Iterator[int]:
        if common := COMMON_NAMES.get(name) or USUAL_SPECIES.get(name.title()):
            yield common
        classes: tuple[NameClass, ...] = ("scientific", "common", "synonym", "acronym")
        for name_class in classes if name else ():
            lines, tax_ids = self.names(name_class)
            lines = f"\n{lines.lower()}\n"
            for found in re.finditer(f"\n{re.escape(name)}(?=\n)", lines):
                yield tax_ids[lines.count("\n", 0, found.start())]
        if short := re.fullmatch(r"([a-z])(?:\. ?| )([a-z]+)", name):
            lines = f"\n{self._scientific_names}\n"
            for found in re.finditer(f"\n{short[1].upper()}[a-z]+ {short[2]}(?=\n)", lines):
                yield self._tax_ids[lines.count("\n", 0, found.start())]

    def _advice(self, name: str) -> str:
        largest = sorted(self._holders, key=lambda species: -self.genes[self._holders[species]])[:2000]
        known = {self.name(species).lower(): self.name(species) for species in largest}
        known |= {word: word for word, tax_id in COMMON_NAMES.items() if self.has_genes(tax_id)}
        if close := get_close_matches(name[:100], known, n=1, cutoff=0.75):
            return f"did you mean {known[close[0]]!r}?"
        return "give a name or TaxID of one that `genepin index info` lists"

    def _row(self, tax_id: int) -> int | None:
        row = bisect_left(self._tax_ids, tax_id)
        return row if row < len(self._tax_ids) and self._tax_ids[row] == tax_id else None

    @cached_property
    def _names_in_order(self) -> list[str]:
        return self._scientific_names.split("\n")

    @cached_property
    def _holders(self) -> dict[int, int]:
        """For each species, its reference strain if that is indexed, or else its taxon with the most genes."""
        by_size = sorted(self.genes, key=lambda tax_id: (self.genes[tax_id], -tax_id))
        holders = {self.species_of(tax_id): tax_id for tax_id in by_size}
        for species, strain in REFERENCE_STRAINS.items():
            rival = self.genes.get(holders.get(species, 0), 1)
            if self.genes.get(strain, 0) >= LEAST_SHARE_OF_GENES * rival:
                holders[species] = strain
        return holders

    @cached_property
    def _indexed_species_by_genus(self) -> dict[int, int]:
        """The lowest TaxID wins, since the species that were sequenced first are the best studied."""
        usual = set(USUAL_SPECIES.values())
        rows = (self._row(species) for species in sorted(self._holders, key=lambda s: (s in usual, -s)))
        return {self._parents[row]: self._tax_ids[row] for row in rows if row is not None and self._parents[row]}
