"""The spaCy component `genepin`. spaCy finds it by entry point, so `nlp.add_pipe("genepin")` needs no import."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from normaliser.api import Normaliser
from normaliser.formats.identifiers import gene_ids
from normaliser.formats.plain_text import text_document
from normaliser.results import Result

GENE, FAMILY = "GENE", "GENE_FAMILY"


@dataclass
class GeneComponent:
    opening: dict[str, Any]
    options: dict[str, Any]
    spans_key: str
    set_ents: bool
    # By process ID: spaCy's worker processes must not share their parent's connection to the index.
    _normalisers: dict[int, Normaliser] = field(default_factory=dict)

    def __call__(self, doc: Doc) -> Doc:
        [annotated] = self.pipe([doc])
        return annotated

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        _add_attributes()
        if os.getpid() not in self._normalisers:
            self._normalisers[os.getpid()] = Normaliser(**self.opening)
        normaliser = self._normalisers[os.getpid()]
        remaining = iter(docs)
        while batch := list(islice(remaining, batch_size)):
            results = normaliser.annotate_many((text_document("1", doc.text) for doc in batch), **self.options)
            for doc, result in zip(batch, results, strict=True):
                self._fill(doc, result)
                yield doc

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_normalisers": {}}

    def _fill(self, doc: Doc, result: Result) -> None:
        doc._.genepin = result.to_dict()
        spans = []
        for number, mention in enumerate(result.mentions):
            label = FAMILY if mention.type == "family" else GENE
            ids = ";".join(str(gene.gene_id) for gene in mention.genes)
            if span := doc.char_span(mention.start, mention.end, label, ids, alignment_mode="expand"):
                span.id_ = f"genepin:{number}"
                spans.append(span)
        doc.spans[self.spans_key] = spans
        if self.set_ents:
            taken = {token.i for span in spans for token in span}
            others = [entity for entity in doc.ents if taken.isdisjoint(range(entity.start, entity.end))]
            doc.set_ents([*filter_spans(spans), *others])


@Language.factory(
    "genepin",
    assigns=["doc.spans", "doc._.genepin"],
    default_config={
        **dict.fromkeys(("index", "models", "species", "prefer_species", "min_confidence")),
        "method": "learned",
        "allow": [],
        "block": [],
        "spans_key": "genes",
        "set_ents": False,
    },
)
def make_component(
    nlp: Language,
    name: str,
    index: str | None,
    method: str,
    models: str | None,
    species: str | int | None,
    prefer_species: str | int | None,
    min_confidence: float | None,
    allow: list[str],
    block: list[str],
    spans_key: str,
    set_ents: bool,
) -> GeneComponent:
    _add_attributes()
    opening = {"index": index, "method": method, "models": models}
    options = {"species": species, "prefer_species": prefer_species, "min_confidence": min_confidence}
    return GeneComponent(opening, options | {"allow": allow, "block": block}, spans_key, set_ents)


def _add_attributes() -> None:
    """The record is stored once, as plain data that spaCy can save, and spans read from it."""
    Doc.set_extension("genepin", default=None, force=True)
    Span.set_extension("genepin", getter=_mention_of, force=True)
    Span.set_extension("gene_ids", getter=_gene_ids_of, force=True)


def _mention_of(span: Span) -> dict[str, Any] | None:
    owner, _, number = span.id_.partition(":")
    return span.doc._.genepin["mentions"][int(number)] if owner == "genepin" and span.doc._.genepin else None


def _gene_ids_of(span: Span) -> list[int]:
    return gene_ids(span.kb_id_) if span.label_ == GENE else []
