"""The error list: each place where a system and the gold disagree, with its cause."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from normaliser.documents import Span
from normaliser.evaluation.answers import Answer, Answers, Spans
from normaliser.evaluation.bc2gm import bc2gm_errors
from normaliser.evaluation.gold import Gold
from normaliser.tables.cells import csv_cell

CONTEXT_CHARACTERS = 60


class Mistake(NamedTuple):
    """`gold` and `predicted` are Gene IDs, or TaxIDs where the species is wrong. A gene list's misses have no span."""

    system: str
    document: str
    cause: str
    start: int | None
    end: int | None
    text: str
    gold: tuple[int, ...]
    predicted: tuple[int, ...]
    confidence: float | None
    context: str


class _Difference(NamedTuple):
    cause: str
    span: Span | None
    want: Answer | None
    got: Answer | None


def find_mistakes(gold: Gold, system: str, predicted: Answers, documents: Iterable[str]) -> Iterator[Mistake]:
    by_id = {document.id: document for document in gold.documents}
    for name in documents:
        got = predicted.get(name, {})
        if gold.kind == "bc2gm":
            missed, false = bc2gm_errors(by_id[name], got)
            differences = [_Difference("missed", span, None, None) for span in missed]
            differences += [_Difference("spurious", span, None, got[span]) for span in false]
        elif gold.kind == "gene list":
            differences = list(_against_list(gold.genes.get(name, frozenset()), got))
        else:
            differences = list(_against_mentions(gold.mentions[name], got))
        text = by_id[name].text if name in by_id else ""
        for difference in sorted(differences, key=lambda difference: difference.span or (-1, -1)):
            yield _describe(system, name, text, difference)


def write_mistakes(mistakes: Iterable[Mistake], path: Path) -> None:
    """Comma-separated for `*.csv`, and else tab-separated."""
    with path.open("w", encoding="utf-8-sig", newline="") as out:
        writer = csv.writer(out, "excel" if path.suffix.lower() == ".csv" else "excel-tab")
        writer.writerow(Mistake._fields)
        for mistake in mistakes:
            writer.writerow(csv_cell("|".join(map(str, cell)) if isinstance(cell, tuple) else cell) for cell in mistake)


def _against_list(genes: frozenset[int], got: Spans) -> Iterator[_Difference]:
    for gene_id in sorted(genes.difference(*(answer.genes for answer in got.values()))):
        yield _Difference("missed", None, Answer(frozenset([gene_id]), frozenset()), None)
    for span, answer in got.items():
        if answer.genes - genes:
            yield _Difference("spurious", span, None, answer)


def _against_mentions(want: Spans, got: Spans) -> Iterator[_Difference]:
    unmatched = [span for span in got if span not in want]
    explained = set()
    for span, answer in want.items():
        if span in got:
            if cause := _cause(answer, got[span]):
                yield _Difference(cause, span, answer, got[span])
            continue
        near = [other for other in unmatched if other.start < span.end and span.start < other.end]
        explained.update(near)
        yield _Difference("boundary" if near else "missed", span, answer, got[near[0]] if near else None)
    yield from (_Difference("spurious", span, None, got[span]) for span in unmatched if span not in explained)


def _cause(want: Answer, got: Answer) -> str | None:
    if want.taxa and got.taxa and want.taxa != got.taxa:
        return "wrong species"
    if want.genes and not got.genes:
        return "unlinked"
    if want.genes and want.genes != got.genes:
        return "incomplete" if got.genes < want.genes else "wrong gene"
    return None


def _describe(system: str, document: str, text: str, difference: _Difference) -> Mistake:
    cause, span, want, got = difference
    gold, predicted = (
        tuple(sorted(answer.taxa if cause == "wrong species" else answer.genes)) if answer else ()
        for answer in (want, got)
    )
    start, end = span or (None, None)
    name = text[span.start : span.end] if span else ""
    around = text[max(span.start - CONTEXT_CHARACTERS, 0) : span.end + CONTEXT_CHARACTERS] if span else ""
    confidence = got.confidence if got else None
    return Mistake(system, document, cause, start, end, name, gold, predicted, confidence, " ".join(around.split()))
