"""The curators' answers, as the rankers need them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from indexer.lexicon import Lexicon
from normaliser.documents import Document
from normaliser.formats.identifiers import gene_ids, tax_ids
from normaliser.linking.learned.catalogue import LENDERS
from normaliser.training.learned.corpus import Example, is_family
from species.mentions import HUMAN


class Answer(NamedTuple):
    """`concepts` are the genes and their human orthologues. `taxa` is empty where it is not known for every gene."""

    start: int
    end: int
    is_family: bool
    genes: frozenset[int]
    concepts: frozenset[int]
    taxa: frozenset[int]
    clades: frozenset[int]


class Gold:
    def __init__(self, examples: Sequence[Example], with_taxa: Iterable[Document], lexicon: Lexicon) -> None:
        """`with_taxa` are documents whose identifiers name the taxon, which helps with genes that the lexicon lacks."""
        documents = [example.document for example in examples]
        ids = {
            gene
            for d in documents
            for a in d.annotations
            if a.is_gene or is_family(a)
            for gene in gene_ids(a.identifier)
        }
        self.gene_taxon = gene_taxon = lexicon.taxonomy().gene_taxon
        self._taxa = {
            gene: gene_taxon(tax_id)
            for document in (*with_taxa, *documents)
            for annotation in document.annotations
            for part in annotation.identifier.split(",")
            for gene, tax_id in zip(gene_ids(part), tax_ids(part), strict=False)
        }
        self._taxa |= {gene.gene_id: gene.tax_id for gene in lexicon.genes(ids).values()}
        for example in examples:
            self._guess_taxa(example)
        self._humans = {
            gene: [other.gene_id for other in others if other.tax_id == HUMAN]
            for gene, others in lexicon.orthologs(ids).items()
        }

    def _guess_taxa(self, example: Example) -> None:
        """Where many of a document's genes are unknown, they are of the species that it names most, lenders apart."""
        genes = {gene for a in example.document.annotations if a.is_gene for gene in gene_ids(a.identifier)}
        named = Counter(self.gene_taxon(m.tax_id) for m in example.reading.species if m.kind == "name")
        others = [tax_id for tax_id, _ in named.most_common() if tax_id not in LENDERS]
        unknown = genes - self._taxa.keys()
        if others and 2 * sum(self._taxa.get(gene, others[0]) == others[0] for gene in genes) >= len(genes):
            self._taxa |= dict.fromkeys(unknown, others[0])

    def concept(self, gene: int) -> int:
        return min(self._humans.get(gene) or [gene])

    def _clade(self, gene: int) -> int:
        tax_id = self._taxa.get(gene, 0)
        return HUMAN if tax_id in LENDERS or self._humans.get(gene) else tax_id

    def answers(self, document: Document) -> list[Answer]:
        answers = []
        for annotation in document.annotations:
            if annotation.is_gene or is_family(annotation):
                genes = frozenset(gene_ids(annotation.identifier))
                concepts = genes.union(*(self._humans.get(gene, ()) for gene in genes))
                taxa = frozenset(self._taxa[gene] for gene in genes) if genes <= self._taxa.keys() else frozenset()
                answers.append(
                    Answer(
                        annotation.start,
                        annotation.end,
                        is_family(annotation),
                        genes,
                        concepts,
                        taxa,
                        frozenset(map(self._clade, genes)),
                    )
                )
        return answers
