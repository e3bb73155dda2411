"""The measures, as tallies for each document that add up, so that a resample of documents is scored like the whole."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from normaliser.evaluation.answers import Answers, Spans
from normaliser.evaluation.bc2gm import score_bc2gm
from normaliser.evaluation.counts import Counts
from normaliser.evaluation.gold import Gold
from normaliser.model_files import Array

CALIBRATION_BINS = 10

Tallies = dict[str, Array]
"""For each measure, a row for each document."""


def tally(gold: Gold, predicted: Answers, documents: Sequence[str]) -> Tallies:
    """The measures that this kind of gold allows."""
    if gold.kind == "bc2gm":
        sentences = {sentence.id: sentence for sentence in gold.documents}
        return {"span": np.array([score_bc2gm([sentences[name]], predicted) for name in documents])}
    answers = [predicted.get(name, {}) for name in documents]
    genes = [gold.genes.get(name, frozenset()) for name in documents]
    tallies = {"document": np.array(list(map(_document, answers, genes)))}
    if gold.kind == "gene list":
        return tallies
    wanted = [gold.mentions[name] for name in documents]
    measures = {"mention": _mention, "mention_id": _mention_id, "span": _span}
    if all(answer.taxa for spans in wanted for answer in spans.values() if answer.genes):
        measures["species_accuracy"] = _species
    tallies |= {name: np.array(list(map(measure, answers, wanted))) for name, measure in measures.items()}
    outcomes = list(map(_outcomes, answers, genes))
    tallies["calibration_error"] = np.array(list(map(_calibration_gaps, outcomes)))
    tallies["brier_skill"] = np.array(list(map(_brier_sums, outcomes)))
    return tallies


def figure(measure: str, total: Array) -> dict[str, float] | float:
    """A measure's percentages, from the sum of its tallies."""
    if measure in _SINGLE_FIGURES:
        return float(_SINGLE_FIGURES[measure](total))
    counts = Counts(*total.tolist())
    return {"P": counts.precision, "R": counts.recall, "F": counts.f}


def _document(got: Spans, genes: frozenset[int]) -> Counts:
    return Counts.of({gene for answer in got.values() for gene in answer.genes}, genes)


def _mention(got: Spans, want: Spans) -> Counts:
    """Right if the span is exact and every ID given is gold."""
    answered = [(span, answer.genes) for span, answer in got.items() if answer.genes]
    right = sum(span in want and genes <= want[span].genes for span, genes in answered)
    return Counts(right, len(answered), sum(bool(answer.genes) for answer in want.values()))


def _mention_id(got: Spans, want: Spans) -> Counts:
    return Counts.of(*({(span, gene) for span in spans for gene in spans[span].genes} for spans in (got, want)))


def _span(got: Spans, want: Spans) -> Counts:
    return Counts.of(got.keys(), want.keys())


def _species(got: Spans, want: Spans) -> Counts:
    agreed = [span in got and got[span].taxa == answer.taxa for span, answer in want.items() if answer.taxa]
    return Counts(sum(agreed), len(agreed), len(agreed))


def _outcomes(got: Spans, genes: frozenset[int]) -> list[tuple[float, bool]]:
    """Each linked mention's confidence, and whether the document's gold lists all its genes."""
    return [(answer.confidence, answer.genes <= genes) for answer in got.values() if answer.genes]


def _calibration_gaps(outcomes: Sequence[tuple[float, bool]]) -> list[float]:
    gaps = [0.0] * CALIBRATION_BINS
    for confidence, right in outcomes:
        gaps[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += confidence - right
    return [len(outcomes), *gaps]


def _brier_sums(outcomes: Iterable[tuple[float, bool]]) -> Array:
    return sum((np.array([1, right, (confidence - right) ** 2]) for confidence, right in outcomes), np.zeros(3))


def _brier_skill(total: Array) -> float:
    count, right, squared_error = total.tolist()
    constant_error = right * (1 - right / max(count, 1))
    return 100 * (1 - squared_error / constant_error) if constant_error else 0.0


_SINGLE_FIGURES: dict[str, Callable[[Array], float]] = {
    "species_accuracy": lambda total: Counts(*total.tolist()).recall,
    "calibration_error": lambda total: 100 * np.abs(total[1:]).sum() / max(total[0], 1),
    "brier_skill": _brier_skill,
}
