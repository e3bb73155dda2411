"""The stages that a method fills in, and the values that pass between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from normaliser.documents import SECTIONS, Document, Span
from normaliser.results import Hit, Mention, Variant
from species.mentions import SpeciesMention

if TYPE_CHECKING:
    from normaliser.abbreviations import Abbreviation


@dataclass(frozen=True)
class Options:
    """The user's choices, with species as TaxIDs. None leaves a choice to the method."""

    species: int | None = None
    prefer_species: int | None = None
    min_confidence: float | None = None
    given_mentions: bool = False
    sections: frozenset[str] | None = None
    allow: frozenset[str] = frozenset()
    block: frozenset[str] = frozenset()
    keep_hits: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    """A document before any gene is linked. In `text`, the sections that are not read are blank."""

    document: Document
    text: str
    sentences: Sequence[Span]
    abbreviations: Sequence[Abbreviation]
    species: Sequence[SpeciesMention]


class Links(NamedTuple):
    """Mentions in the order of the text. `hits` are kept only on request."""

    mentions: Sequence[Mention]
    hits: Sequence[Hit] = ()


class Tagger(Protocol):
    def tag(self, readings: Sequence[Reading]) -> list[list[Variant]]:
        """Each document's variants, ordered by start and end. They may overlap."""


class Linker(Protocol):
    def link(self, readings: Sequence[Reading], variants: Sequence[Sequence[Variant]], options: Options) -> list[Links]:
        """Choose among the variants, and give each choice its species and genes."""


class Method(NamedTuple):
    tagger: Tagger
    linker: Linker
    sections: frozenset[str] = frozenset(SECTIONS) - {"references"}
