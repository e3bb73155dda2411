"""What PubTator and BioC outputs share: which of the input's annotations give way, and what takes their place."""

from collections.abc import Iterator

from normaliser.documents import GENE_TYPES, Annotation
from normaliser.formats.identifiers import spell_ids
from normaliser.results import Mention, Result

FAMILY_TYPE = "FamilyName"
_REPLACED_TYPES = GENE_TYPES | {FAMILY_TYPE.lower()}


def is_replaced(annotation_type: object) -> bool:
    return str(annotation_type).lower() in _REPLACED_TYPES


def mention_annotation(mention: Mention) -> Annotation:
    if mention.type == "family":
        return Annotation(mention.start, mention.end, FAMILY_TYPE, spell_ids(gene.gene_id for gene in mention.members))
    return Annotation(mention.start, mention.end, "Gene", spell_ids(gene.gene_id for gene in mention.genes))


def species_annotations(result: Result) -> Iterator[Annotation]:
    """None where the input has its own, which are kept."""
    if not any(given.type.lower() in ("species", "organismtaxon") for given in result.document.annotations):
        yield from (Annotation(found.start, found.end, "Species", str(found.tax_id)) for found in result.species)
