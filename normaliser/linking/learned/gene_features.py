"""The last ranker's features: would a curator list this gene for the document? Span, concept and species meet here."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from indexer.lexicon import Gene, Ortholog
from normaliser.linking.learned.arrays import Groups, Table, overlapping, place
from normaliser.linking.learned.batch import Batch
from normaliser.linking.learned.candidates import Candidate
from normaliser.linking.learned.catalogue import Catalogue
from normaliser.linking.learned.concept_features import parts
from normaliser.linking.learned.species_features import LIKELY, Choices
from normaliser.model_files import Array

_OF_BEST_LINK = (
    *("given", "quality", "change", "standing", "papers", "is_member", "own", "top_score", "mean_family_score"),
    *("family_size", "link_rate", "gene_rate", "seen", "length", "casing", "document_genes", "in_title", "is_human"),
    *("cloning", "variation", "signalling", "tagged_share", "is_symbol", "names_a_gene", "defined_otherwise"),
)


class Links(NamedTuple):
    """A row for each gene that a name may stand for: its pair, its slot, and its row among the documents' genes."""

    pairs: Array
    slots: Array
    genes: Sequence[Gene]
    rows: Array


class Listing(NamedTuple):
    """A row for each gene that each document may have."""

    documents: Array
    gene_ids: Array
    links: Links
    table: Table


def gene_features(
    batch: Batch, concepts: Table, chances: Array, choices: Choices, species: Array, catalogue: Catalogue
) -> Listing:
    """`chances` are the first ranker's, for `batch.pairs`, and `species` the second's, for `choices`."""
    by_name_slot = Groups(place(batch.by_name.of_row[choices.occurrences], choices.slots))
    weights = (batch.scores + batch.family_scores)[choices.occurrences] + 0.01
    top_species = by_name_slot.max(species)
    mean_species = by_name_slot.sum(species * weights) / by_name_slot.sum(weights)
    rival_species = Groups(by_name_slot.keys >> 32).rivals(mean_species)
    pairs, named, genes = _links(
        batch, chances, by_name_slot.keys >> 32, choices.taxa[by_name_slot.first], top_species, catalogue
    )

    by_name = Groups(batch.pair_names)
    belief = np.zeros(len(batch.names))
    belief[by_name.keys] = by_name.max(chances)
    strength = belief[batch.by_name.of_row] * (batch.scores + batch.family_scores)
    span_lead = batch.by_name.max(
        strength / (strength + overlapping(batch.starts, batch.ends, strength).max(axis=0) + 1e-6)
    )

    documents = batch.name_documents[batch.pair_names[pairs]]
    gene_ids = np.array([gene.gene_id for gene in genes], np.int64)
    by_gene = Groups(place(documents, gene_ids))
    concept = chances[pairs]
    joint = concept * top_species[named]
    best = by_gene.best(joint)
    slots = by_name_slot.keys[named] % 2**32
    by_slot = Groups(slots[best])
    by_concept = Groups(
        place(documents, np.array([batch.pairs[p].candidate.gene.gene_id for p in pairs.tolist()], np.int64))[best]
    )
    table = {column: concepts[column][pairs[best]] for column in _OF_BEST_LINK} | {
        "joint": joint[best],
        "any_joint": -np.expm1(by_gene.sum(np.log1p(-np.minimum(joint, 0.999)))),
        "mean_joint": by_gene.max(concept * mean_species[named]),
        "concept": by_gene.max(concept),
        "top_species": top_species[named][best],
        "mean_species": by_gene.sum(mean_species[named] * concept) / by_gene.sum(concept),
        "species_lead": (mean_species - rival_species)[named][best],
        "concept_lead": (chances - Groups(parts(batch)).rivals(chances))[pairs[best]],
        "span_lead": span_lead[batch.pair_names[pairs[best]]],
        "names": np.minimum(by_gene.sum(concept), 5),
        "uses": np.minimum(by_gene.sum(concept * concepts["uses"][pairs]), 15),
        "joint_lead": joint[best] - by_concept.rivals(joint[best]),
        "taxon_genes": by_slot.rivals(joint[best]),
        "lent": np.array(
            [g.tax_id not in batch.pairs[p].candidate.matches for p, g in zip(pairs.tolist(), genes, strict=True)]
        )[best],
    }
    return Listing(documents[best], gene_ids[best], Links(pairs, slots, genes, by_gene.of_row), table)


def _links(
    batch: Batch, chances: Array, names: Array, taxa: Array, species: Array, catalogue: Catalogue
) -> tuple[Array, Array, list[Gene]]:
    """The pair, the (name, slot) row and the gene of every link worth weighing."""
    rows_of_name: dict[int, list[tuple[int, int]]] = {}
    for row in np.flatnonzero(species >= LIKELY).tolist():
        rows_of_name.setdefault(int(names[row]), []).append((row, int(taxa[row])))
    # A name that the user gave gets its best candidates, however weak they are.
    given = batch.by_name.max(batch.scores)[batch.pair_names] == 1
    likely = [(p, batch.pairs[p]) for p in np.flatnonzero((chances >= LIKELY) | given).tolist()]
    orthologs = catalogue.orthologs(pair.candidate.gene.gene_id for _, pair in likely)
    wanted = [
        (p, row, pair.candidate, gene_ids)
        for p, pair in likely
        for row, tax_id in rows_of_name.get(pair.name, ())
        if (gene_ids := genes_in_taxon(pair.candidate, tax_id, orthologs))
    ]
    known = catalogue.genes(gene_id for *_, gene_ids in wanted for gene_id in gene_ids)
    links = [(p, row, gene) for p, row, candidate, ids in wanted if (gene := namesake(candidate.gene, ids, known))]
    columns = np.array([link[:2] for link in links], np.int64).reshape(-1, 2).T
    return columns[0], columns[1], [gene for _, _, gene in links]


def genes_in_taxon(candidate: Candidate, tax_id: int, orthologs: Mapping[int, Sequence[Ortholog]]) -> list[int]:
    """The gene that the name matched there, or else the orthologues to which the concept lends its names."""
    if tax_id == candidate.gene.tax_id:
        return [candidate.gene.gene_id]
    if match := candidate.matches.get(tax_id):
        return [match.entry.gene_id]
    return [other.gene_id for other in orthologs[candidate.gene.gene_id] if other.tax_id == tax_id]


def namesake(concept: Gene, gene_ids: Sequence[int], genes: Mapping[int, Gene]) -> Gene | None:
    """Of several orthologues, the one whose symbol is the concept's, or begins with it as zebrafish's pax6a does."""
    found = [genes[gene_id] for gene_id in gene_ids if gene_id in genes]
    if len(found) < 2:
        return found[0] if found else None
    symbol = concept.symbol.lower()
    return min(found, key=lambda g: (g.symbol.lower() != symbol, not g.symbol.lower().startswith(symbol), g.gene_id))
