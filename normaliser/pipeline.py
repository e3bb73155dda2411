"""The one pipeline that every method configures, a batch of documents at a time."""

from collections.abc import Collection, Sequence

from normaliser.abbreviations import find_abbreviations
from normaliser.centrality import rank_genes
from normaliser.collector import collector_paused
from normaliser.documents import Document
from normaliser.errors import GenepinError
from normaliser.name_lists import apply_name_lists
from normaliser.results import CERTAIN, Result, Variant
from normaliser.sentences import split_sentences
from normaliser.stages import Method, Options, Reading
from species.finder import SpeciesFinder


@collector_paused()
def annotate(documents: Sequence[Document], method: Method, finder: SpeciesFinder, options: Options) -> list[Result]:
    readings = [read(document, finder, options.sections or method.sections) for document in documents]
    if options.given_mentions:
        variants = [given_variants(reading) for reading in readings]
    else:
        tagged = method.tagger.tag(readings)
        variants = [apply_name_lists(r.text, found, options) for r, found in zip(readings, tagged, strict=True)]
    links = method.linker.link(readings, variants, options)
    return [
        Result(reading.document, tuple(mentions), tuple(reading.species), rank_genes(reading, mentions), tuple(hits))
        for reading, (mentions, hits) in zip(readings, links, strict=True)
    ]


def read(document: Document, finder: SpeciesFinder, sections: Collection[str]) -> Reading:
    text = visible_text(document, sections)
    sentences = split_sentences(text, document.passages)
    return Reading(document, text, sentences, find_abbreviations(text, sentences), finder.find(text))


def visible_text(document: Document, sections: Collection[str]) -> str:
    """The text with other sections blanked, so that offsets hold."""
    pieces, done = [], 0
    for start, end, section in document.passages:
        if section not in sections:
            pieces += [document.text[done:start], " " * (end - start)]
            done = end
    return "".join([*pieces, document.text[done:]])


def given_variants(reading: Reading) -> list[Variant]:
    """The input's gene spans, less those that are blank or in a section that is not read."""
    document, text = reading.document, reading.text
    spans = sorted({(given.start, given.end) for given in document.annotations if given.is_gene})
    for start, end in spans:
        if not 0 <= start <= end <= len(text):
            raise GenepinError(f"document {document.id}: {start} to {end} is no span of {len(text)} characters")
    return [Variant(start, end, CERTAIN) for start, end in spans if text[start:end].strip()]
