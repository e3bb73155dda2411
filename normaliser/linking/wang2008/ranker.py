"""Wang and Matthews' ranker: the product of match, species, reference count and primary name."""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from es_mappings.keys import plain_key
from indexer.lexicon import COLUMNS, Entry, Gene, Lexicon
from normaliser.linking.retrieval import PRIMARY_COLUMNS
from normaliser.linking.wang2008.matcher import Match
from species.dictionary import fold
from species.mentions import HUMAN

# The paper gives no values. These were chosen on the training corpora.
UNNAMED_SPECIES = 0.01
MOST_REFERENCES = 10_000
UNCITED = 0.6
DERIVED_PRIMARY_NAME = 0.9
OTHER_NAME = 0.75


class Candidate(NamedTuple):
    """A gene and its four indicators, each from 0 to 1."""

    gene: Gene
    entry: Entry
    match: float
    species: float
    reference_count: float
    primary_name: float

    @property
    def score(self) -> float:
        return self.match * self.species * self.reference_count * self.primary_name


class Ranker:
    """Holds what the lexicon knows of the genes that one batch of mentions matched."""

    def __init__(self, lexicon: Lexicon, matches: Iterable[Match]) -> None:
        entries = {match.entry for match in matches}
        self._genes = lexicon.genes({entry.gene_id for entry in entries})
        self._references = _reference_counts(lexicon, self._genes)
        by_synonym = {entry.gene_id for entry in entries if entry.column not in PRIMARY_COLUMNS}
        self._derived = {gene_id: _derived_name(names) for gene_id, names in lexicon.names(by_synonym).items()}

    def rank(self, matches: Iterable[Match], species: Mapping[int, float]) -> list[Candidate]:
        """Each gene once, the best first. `species` is the confidence in each taxon; others are left out."""
        candidates = [
            Candidate(
                self._genes[entry.gene_id],
                entry,
                confidence,
                max(species[entry.tax_id], UNNAMED_SPECIES),
                self._reference_count(entry.gene_id),
                self._primary_name(entry),
            )
            for entry, _, confidence in matches
            if entry.tax_id in species
        ]
        candidates.sort(key=lambda c: (-c.score, c.gene.gene_id, COLUMNS.index(c.entry.column), c.entry.name))
        best: dict[int, Candidate] = {}
        for candidate in candidates:
            best.setdefault(candidate.gene.gene_id, candidate)
        return list(best.values())

    def _reference_count(self, gene_id: int) -> float:
        share = math.log1p(self._references[gene_id]) / math.log1p(MOST_REFERENCES)
        return UNCITED + (1 - UNCITED) * min(share, 1) ** 2

    def _primary_name(self, entry: Entry) -> float:
        if entry.column in PRIMARY_COLUMNS:
            return 1.0
        return DERIVED_PRIMARY_NAME if plain_key(entry.name) == self._derived.get(entry.gene_id) else OTHER_NAME


def _reference_counts(lexicon: Lexicon, genes: Mapping[int, Gene]) -> dict[int, int]:
    """A gene with no count borrows its human orthologue's, since many indexes have counts for human alone."""
    uncounted = [gene.gene_id for gene in genes.values() if not gene.publications and gene.tax_id != HUMAN]
    lenders = {
        gene_id: [ortholog.gene_id for ortholog in orthologs if ortholog.tax_id == HUMAN]
        for gene_id, orthologs in lexicon.orthologs(uncounted).items()
    }
    human = lexicon.genes({gene_id for gene_ids in lenders.values() for gene_id in gene_ids})
    return {
        gene_id: gene.publications
        or max((human[lender].publications for lender in lenders.get(gene_id, ()) if lender in human), default=0)
        for gene_id, gene in genes.items()
    }


def _derived_name(entries: Collection[Entry]) -> str | None:
    """The key of the synonym that recurs most within the gene's other names, as p53 does in those of TP53."""
    names = "\n".join({fold(entry.name).replace(" ", "") for entry in entries})
    synonyms = [entry.name for entry in entries if entry.column not in PRIMARY_COLUMNS and len(entry.name) > 2]
    counts = [(names.count(fold(name).replace(" ", "") or "\0"), name) for name in synonyms]
    count, name = max(counts, default=(0, ""))
    return plain_key(name) if count > 1 else None
