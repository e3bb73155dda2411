"""genepin: find the genes in biomedical text, decide their species and link them to NCBI Gene IDs.

The names in `__all__` are the public interface. Every other module may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from indexer.lexicon import LexiconError
    from normaliser.api import Normaliser
    from normaliser.documents import Annotation, Document, Passage
    from normaliser.errors import GenepinError
    from normaliser.formats.reading import read_documents
    from normaliser.formats.writing import write_results
    from normaliser.lookup.answers import Answer, Candidate
    from normaliser.lookup.records import GeneRecord
    from normaliser.results import GeneMatch, Mention, RankedGene, Result, SpeciesEvidence, Variant
    from normaliser.tables.mapping import MappedName
    from species.mentions import SpeciesMention
    from species.taxonomy import UnknownSpeciesError

__all__ = [
    "Annotation",
    "Answer",
    "Candidate",
    "Document",
    "GeneMatch",
    "GeneRecord",
    "GenepinError",
    "LexiconError",
    "MappedName",
    "Mention",
    "Normaliser",
    "Passage",
    "RankedGene",
    "Result",
    "SpeciesEvidence",
    "SpeciesMention",
    "UnknownSpeciesError",
    "Variant",
    "read_documents",
    "write_results",
]

# Imported on first use, so that `genepin --help` does not wait for NumPy.
_MODULES = {
    "Annotation": "normaliser.documents",
    "Answer": "normaliser.lookup.answers",
    "Candidate": "normaliser.lookup.answers",
    "Document": "normaliser.documents",
    "GeneMatch": "normaliser.results",
    "GeneRecord": "normaliser.lookup.records",
    "GenepinError": "normaliser.errors",
    "LexiconError": "indexer.lexicon",
    "MappedName": "normaliser.tables.mapping",
    "Mention": "normaliser.results",
    "Normaliser": "normaliser.api",
    "Passage": "normaliser.documents",
    "RankedGene": "normaliser.results",
    "Result": "normaliser.results",
    "SpeciesEvidence": "normaliser.results",
    "SpeciesMention": "species.mentions",
    "UnknownSpeciesError": "species.taxonomy",
    "Variant": "normaliser.results",
    "read_documents": "normaliser.formats.reading",
    "write_results": "normaliser.formats.writing",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'normaliser' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
