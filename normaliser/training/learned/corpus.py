"""The training documents of the learned method, split into folds by their IDs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from normaliser.documents import SECTIONS, Annotation, Document
from normaliser.evaluation.bc2gm import read_bc2gm
from normaliser.formats.pubtator import read_pubtator
from normaliser.pipeline import read
from normaliser.stages import Reading
from species.finder import SpeciesFinder

FOLDS = 5
# An abstract that is in several of these is taken from the first.
LINKED_CORPORA = ("nlm_gene", "gnormplus", "biored")
CURATED = "curated"
# These call families genes.
UNTYPED_CORPORA = frozenset({"biored", "bc2gm", "craft"})


class Example(NamedTuple):
    reading: Reading
    corpus: str

    @property
    def document(self) -> Document:
        return self.reading.document

    @property
    def fold(self) -> int:
        return crc32(self.document.id.encode()) % FOLDS


def linked_examples(corpora: Path, finder: SpeciesFinder, extra: Sequence[Document] = ()) -> list[Example]:
    """Abstracts whose genes have IDs."""
    chosen: dict[str, tuple[Document, str]] = {}
    for corpus in LINKED_CORPORA:
        for document in read_pubtator(corpora / f"{corpus}.pubtator"):
            chosen.setdefault(document.id, (document, corpus))
    for document in extra:
        chosen.pop(document.id, None)
    pairs = [*chosen.values(), *((document, CURATED) for document in extra)]
    return [Example(read(document, finder, SECTIONS), corpus) for document, corpus in pairs]


def span_examples(corpora: Path, finder: SpeciesFinder) -> list[Example]:
    """Sentences and articles that have spans only. CRAFT's first fold is held out, to measure tagging in full text."""
    sentences = _examples(map(_narrowest, read_bc2gm(corpora / "bc2gm")), "bc2gm", finder)
    return sentences + [example for example in craft_examples(corpora, finder) if example.fold != 0]


def craft_examples(corpora: Path, finder: SpeciesFinder) -> list[Example]:
    return _examples(read_pubtator(corpora / "craft.pubtator"), "craft", finder)


def is_family(annotation: Annotation) -> bool:
    return annotation.type.lower() in ("familyname", "family")


def _examples(documents: Iterable[Document], corpus: str, finder: SpeciesFinder) -> list[Example]:
    return [Example(read(document, finder, SECTIONS), corpus) for document in documents]


def _narrowest(document: Document) -> Document:
    """BC2GM's spans take in words such as "human" and "gene". Its narrowest alternatives are like the other corpora."""
    kept: list[Annotation] = []
    for span in sorted(document.annotations, key=lambda span: span.end - span.start):
        if all(span.end <= other.start or other.end <= span.start for other in kept):
            kept.append(span._replace(type="Gene"))
    return replace(document, annotations=tuple(sorted(kept)))
