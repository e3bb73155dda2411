"""genepin: find the genes in biomedical text, decide their species and link them to NCBI Gene IDs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from normaliser.api import Normaliser
    from normaliser.documents import Document, Passage
    from normaliser.errors import GenepinError
    from normaliser.lookup.answers import Answer, Candidate
    from normaliser.lookup.records import GeneRecord
    from normaliser.results import GeneMatch, Mention, RankedGene, Result
    from normaliser.tables.mapping import MappedName

__all__ = [
    "Answer",
    "Candidate",
    "Document",
    "GeneMatch",
    "GeneRecord",
    "GenepinError",
    "MappedName",
    "Mention",
    "Normaliser",
    "Passage",
    "RankedGene",
    "Result",
]

# Imported on first use, so that `genepin --help` does not wait for NumPy.
_MODULES = {
    "Answer": "lookup.answers",
    "Candidate": "lookup.answers",
    "Document": "documents",
    "GeneMatch": "results",
    "GeneRecord": "lookup.records",
    "GenepinError": "errors",
    "MappedName": "tables.mapping",
    "Mention": "results",
    "Normaliser": "api",
    "Passage": "documents",
    "RankedGene": "results",
    "Result": "results",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'normaliser' has no attribute {name!r}")
    return getattr(import_module(f"normaliser.{_MODULES[name]}"), name)
