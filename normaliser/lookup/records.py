"""All that the lexicon holds on one gene."""

from typing import Any, NamedTuple

from indexer.lexicon import Lexicon
from normaliser.lookup.identifiers import answer_gene_ids, parse_gene_id


class GeneName(NamedTuple):
    name: str
    column: str


class RelatedGene(NamedTuple):
    gene_id: int
    symbol: str
    tax_id: int
    species: str


class GeneRecord(NamedTuple):
    """Text that the lexicon lacks is empty. `orthologs` are those that are indexed."""

    gene_id: int
    symbol: str
    tax_id: int
    species: str
    description: str
    chromosome: str
    map_location: str
    gene_type: str
    publications: int
    names: tuple[GeneName, ...]
    orthologs: tuple[RelatedGene, ...]

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {
            "names": [name._asdict() for name in self.names],
            "orthologs": [ortholog._asdict() for ortholog in self.orthologs],
        }


def find_gene(lexicon: Lexicon, gene_id: int | str) -> GeneRecord | None:
    """A retired ID gives the gene that replaced it."""
    number = parse_gene_id(str(gene_id).strip())
    current = None if number is None else answer_gene_ids(lexicon, {"": number})[""].gene
    if current is None:
        return None
    own, species = current.gene_id, lexicon.taxonomy().name
    related = [ortholog.gene_id for ortholog in lexicon.orthologs([own]).get(own, ())]
    genes = lexicon.genes([own, *related])
    others = (genes[other] for other in related if other in genes)
    return GeneRecord(
        **genes[own]._asdict(),
        species=species(current.tax_id),
        names=tuple(GeneName(entry.name, entry.column) for entry in lexicon.names([own]).get(own, ())),
        orthologs=tuple(RelatedGene(o.gene_id, o.symbol, o.tax_id, species(o.tax_id)) for o in others),
    )
