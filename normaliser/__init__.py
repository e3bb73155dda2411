"""genepin: find the genes in biomedical text, decide their species and link them to NCBI Gene IDs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from normaliser.api import Normaliser
    from normaliser.documents import Document, Passage
    from normaliser.errors import GenepinError
    from normaliser.results import GeneMatch, Mention, RankedGene, Result

__all__ = ["Document", "GeneMatch", "GenepinError", "Mention", "Normaliser", "Passage", "RankedGene", "Result"]

# Imported on first use, so that `genepin --help` does not wait for NumPy.
_MODULES = {
    "Document": "documents",
    "GeneMatch": "results",
    "GenepinError": "errors",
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
