"""What the pipeline gives back."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from normaliser.documents import Document
from species.mentions import SpeciesMention

# The score of a span or a gene that the user vouches for.
CERTAIN = 1.0


class GeneMatch(NamedTuple):
    """A gene, and the lexicon's name and column that led to it. `via` is the orthologue that lent the name."""

    gene_id: int
    symbol: str
    tax_id: int
    confidence: float
    name: str
    column: str
    via: int | None = None


class Variant(NamedTuple):
    """One of the overlapping spans that may be a gene's name, and the tagger's belief in it as gene or family."""

    start: int
    end: int
    score: float
    family_score: float = 0.0


class SpeciesEvidence(NamedTuple):
    """Why a mention has a species: a rule's name and the words it rests on. A default rests on no words."""

    tax_id: int
    reason: str
    start: int | None = None
    end: int | None = None
    text: str = ""


class Hit(NamedTuple):
    """A candidate that was weighed for a variant: whether the post-filter kept it, and whether it won."""

    start: int
    end: int
    tax_id: int
    gene_id: int
    symbol: str
    name: str
    column: str
    search_score: float
    kept: bool
    won: bool
    confidence: float


@dataclass(frozen=True, slots=True)
class Mention:
    """`genes` is the answer, and `confidence` the probability that a curator would list them for the document.

    A family has no `genes`: those that belong to it are in `members`.
    """

    start: int
    end: int
    text: str
    type: Literal["gene", "family"]
    confidence: float
    tax_ids: tuple[int, ...]
    genes: tuple[GeneMatch, ...] = ()
    alternatives: tuple[GeneMatch, ...] = ()
    members: tuple[GeneMatch, ...] = ()
    species_evidence: tuple[SpeciesEvidence, ...] = ()
    variants: tuple[Variant, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "type": self.type,
            "confidence": self.confidence,
            "tax_ids": list(self.tax_ids),
            "genes": [gene._asdict() for gene in self.genes],
            "alternatives": [gene._asdict() for gene in self.alternatives],
            "members": [gene._asdict() for gene in self.members],
            "species_evidence": [evidence._asdict() for evidence in self.species_evidence],
            "variants": [variant._asdict() for variant in self.variants],
        }


class RankedGene(NamedTuple):
    """A gene of the document. `score` says how central it is, and `evidence` is a sentence that names it."""

    gene_id: int
    symbol: str
    tax_id: int
    score: float
    confidence: float
    mentions: int
    sections: tuple[str, ...]
    evidence: str


@dataclass(frozen=True, slots=True)
class Result:
    """A document's mentions in the order of the text, its species words, and its genes, the most central first."""

    document: Document
    mentions: tuple[Mention, ...]
    species: tuple[SpeciesMention, ...] = ()
    genes: tuple[RankedGene, ...] = ()
    hits: tuple[Hit, ...] = ()

    def to_dict(self, *, include_text: bool = False) -> dict[str, Any]:
        """The record that `--format jsonl` writes. `include_text` adds the text and its passages."""
        record: dict[str, Any] = {
            "id": self.document.id,
            "metadata": dict(self.document.metadata),
            "mentions": [mention.to_dict() for mention in self.mentions],
            "species": [mention._asdict() for mention in self.species],
            "genes": [gene._asdict() | {"sections": list(gene.sections)} for gene in self.genes],
        }
        if include_text:
            record |= {"text": self.document.text, "passages": [each._asdict() for each in self.document.passages]}
        return record

    def to_frame(self, rows: Literal["mentions", "genes"] = "mentions") -> Any:
        """A pandas data frame with a row for each gene of each mention, or for each of the document's genes."""
        from normaliser.frames import result_frame

        return result_frame(self, rows)

    def _repr_html_(self) -> str:
        from normaliser.formats.report import result_html

        return result_html(self)
