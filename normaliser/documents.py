"""What readers give to the pipeline. Every offset counts code points of `Document.text`, end exclusive."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from normaliser.errors import GenepinError

SECTIONS = (
    "title",
    "abstract",
    "introduction",
    "methods",
    "results",
    "discussion",
    "figure",
    "table",
    "body",
    "back",
    "references",
)
GENE_TYPES = frozenset({"gene", "geneorgeneproduct", "generif", "stargene"})


class Span(NamedTuple):
    start: int
    end: int


class Passage(NamedTuple):
    """A title, paragraph, caption or table of one of `SECTIONS`. No sentence crosses its ends."""

    start: int
    end: int
    section: str


class Annotation(NamedTuple):
    """An annotation that came with the input, as its file spelled it."""

    start: int
    end: int
    type: str
    identifier: str = ""

    @property
    def is_gene(self) -> bool:
        return self.type.lower() in GENE_TYPES


@dataclass(frozen=True, slots=True)
class Document:
    """A text to annotate. With no passages, the whole text is one passage of the section `body`.

    `metadata` (a PMID's version, a DOI) is copied to the output. `source` is whatever a writer needs to give the
    input's other content back.
    """

    id: str
    text: str
    passages: tuple[Passage, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)
    source: Any = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", str(self.id))  # A data frame's IDs are often numbers.
        if not isinstance(self.text, str):
            raise GenepinError(f"document {self.id}: its text is a {type(self.text).__name__}, not a str")
        check_sections(passage.section for passage in self.passages)
        if not self.passages:
            object.__setattr__(self, "passages", (Passage(0, len(self.text), "body"),))


def check_sections(sections: Iterable[str]) -> None:
    if unknown := set(sections).difference(SECTIONS):
        raise GenepinError(f"unknown section {min(unknown)!r}; choose from {', '.join(SECTIONS)}")
