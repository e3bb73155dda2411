"""Gold annotations and predictions in one form: for each document, what is said of each span."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from normaliser.documents import Annotation, Document, Span
from normaliser.errors import GenepinError
from normaliser.formats.identifiers import gene_ids, tax_ids
from normaliser.formats.reading import read_documents

# NCBI Gene files these species' genes under a strain, and corpora name the species.
SPECIES_OF_STRAIN = {559292: 4932, 284812: 4896, 511145: 562, 83333: 562}
_ROW = re.compile(r"[^\t|]+(?:\t *\d+ *){2}\t[^\t]*\t")
_RECORD = re.compile(r'\s*\{\s*"id".*"mentions"')


class Answer(NamedTuple):
    """`ranking` is the genes and then the alternatives, the best first."""

    genes: frozenset[int]
    taxa: frozenset[int]
    confidence: float = 1.0
    ranking: tuple[int, ...] = ()


Spans = dict[Span, Answer]
Answers = dict[str, Spans]


def answers_of_documents(documents: Iterable[Document], *, families: bool = False) -> Answers:
    answers: Answers = {}
    for document in documents:
        spans = answers.setdefault(document.id, {})
        for given in document.annotations:
            if given.is_gene or (families and given.type.lower().startswith("family")):
                genes = gene_ids(given.identifier)
                answer = Answer(frozenset(genes), _species(tax_ids(given.identifier)), 1.0, tuple(genes))
                _add(spans, Span(given.start, given.end), answer)
    return answers


def add_record(answers: Answers, record: Mapping[str, Any], *, families: bool = False) -> None:
    """Take in one record of `annotate --format jsonl`."""
    spans = answers.setdefault(str(record["id"]), {})
    for mention in record["mentions"]:
        if mention["type"] == "gene" or families:
            genes = [int(gene["gene_id"]) for gene in mention["genes"]]
            taxa = _species([*mention["tax_ids"], *(gene["tax_id"] for gene in mention["genes"])])
            ranking = (*genes, *(int(gene["gene_id"]) for gene in mention.get("alternatives", ())))
            if not 0 <= (confidence := float(mention["confidence"])) <= 1:
                raise ValueError(f"the confidence {confidence} is not from 0 to 1")
            span = Span(int(mention["start"]), int(mention["end"]))
            _add(spans, span, Answer(frozenset(genes), taxa, confidence, ranking))


def read_predictions(path: Path, *, families: bool = False) -> Answers:
    """From genepin's JSON Lines, PubTator rows with no texts (as other tools store them), or an annotated corpus."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = ((number, line.rstrip("\n")) for number, line in enumerate(file, 1) if line.strip())
        number, first = next(lines, (0, ""))
        if path.suffix.lower() == ".jsonl" or _RECORD.match(first):
            return _read_records(path, chain([(number, first)], lines) if first else (), families)
        if _ROW.match(first):
            return answers_of_documents(_read_rows(path, chain([(number, first)], lines)), families=families)
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise GenepinError(
            f"{path}: a table cannot be scored; give JSON Lines, BioC, or PubTator's rows with no header"
        )
    return answers_of_documents(read_documents(path), families=families)


def gene_confidences(spans: Spans) -> dict[int, float]:
    """A document's genes with the confidence of their best mention, the most confident first."""
    best: dict[int, float] = {}
    for _, answer in sorted(spans.items(), key=lambda item: (-item[1].confidence, item[0])):
        for gene_id in sorted(answer.genes):
            best.setdefault(gene_id, answer.confidence)
    return best


def _read_records(path: Path, lines: Iterable[tuple[int, str]], families: bool) -> Answers:
    answers: Answers = {}
    for number, line in lines:
        try:
            add_record(answers, json.loads(line), families=families)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
            raise GenepinError(f"{path}: line {number} is no record of `genepin annotate` ({cause})") from error
    return answers


def _read_rows(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[Document]:
    for number, line in lines:
        if not _ROW.match(line):
            raise GenepinError(f"{path}: line {number} is not a document's ID, start, end, text, type and Gene IDs")
        document, start, end, _, kind, identifier, *_ = (field.strip() for field in f"{line}\t".split("\t"))
        yield Document(document, "", annotations=(Annotation(int(start), int(end), kind, identifier),))


def _species(taxa: Iterable[int]) -> frozenset[int]:
    return frozenset(SPECIES_OF_STRAIN.get(int(taxon), int(taxon)) for taxon in taxa)


def _add(spans: Spans, span: Span, new: Answer) -> None:
    old = spans.get(span, new)
    ranking = tuple(dict.fromkeys(old.ranking + new.ranking))
    spans[span] = Answer(old.genes | new.genes, old.taxa | new.taxa, min(old.confidence, new.confidence), ranking)
