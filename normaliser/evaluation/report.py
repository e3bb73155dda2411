"""Scores any number of systems against one gold standard."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from normaliser.errors import GenepinError
from normaliser.evaluation import ranking, significance
from normaliser.evaluation.answers import Answers, add_record, read_predictions
from normaliser.evaluation.gold import Gold, read_gold
from normaliser.evaluation.mistakes import Mistake, find_mistakes
from normaliser.evaluation.scores import Tallies, figure, tally
from normaliser.model_files import Array
from normaliser.results import Result

log = logging.getLogger(__name__)

TAP_K = (5, 10, 20)
TOP_N = (1, 5, 10, 15, 20)

Predictions = str | os.PathLike[str] | Iterable[Result]


@dataclass(frozen=True)
class Evaluation:
    """`scores` and their 95% `intervals` are by system. `comparisons` has each pair of systems, on `compared_by`."""

    scores: dict[str, dict[str, Any]]
    intervals: dict[str, dict[str, Any]]
    compared_by: str
    comparisons: list[dict[str, Any]]
    friedman_p: float | None
    mistakes: list[Mistake]

    def to_dict(self) -> dict[str, Any]:
        """The record that `genepin evaluate --format json` writes."""
        return {name: value for name, value in vars(self).items() if name != "mistakes"}


def evaluate(gold: Gold | str | os.PathLike[str], systems: Mapping[str, Predictions], *, seed: int = 0) -> Evaluation:
    """Score each named system, given as a file of predictions or as the results of `Normaliser.annotate_many`.

    A gold document with no prediction counts as empty. Against a gene list, which leaves out the documents that have
    no genes, every predicted document counts. `seed` fixes the bootstrap's resamples.
    """
    gold = gold if isinstance(gold, Gold) else read_gold(gold)
    predicted = {system: _answers(gold, system, source) for system, source in systems.items()}
    scores, intervals, mistakes = {}, {}, list[Mistake]()
    for system, answers in predicted.items():
        documents = _documents(gold, [answers])
        tallies = tally(gold, answers, documents)
        scores[system] = {measure: _rounded(figure(measure, rows.sum(axis=0))) for measure, rows in tallies.items()}
        scores[system] |= _ranking_scores(gold, answers, documents)
        intervals[system] = _intervals(tallies, seed)
        mistakes += find_mistakes(gold, system, answers, documents)
    measure, documents = _main_measure(gold), _documents(gold, predicted.values())
    counts = {system: tally(gold, answers, documents)[measure] for system, answers in predicted.items()}
    comparisons = [_compare(counts, first, second, seed) for first, second in combinations(counts, 2)]
    friedman_p = significance.friedman(list(map(significance.f_scores, counts.values()))) if len(counts) > 2 else None
    return Evaluation(scores, intervals, measure, comparisons, friedman_p, mistakes)


def _answers(gold: Gold, system: str, source: Predictions) -> Answers:
    # BC2GM marks families as genes.
    families = gold.kind == "bc2gm"
    answers: Answers = {}
    if isinstance(source, str | os.PathLike):
        answers = read_predictions(Path(source), families=families)
    else:
        for result in source:
            add_record(answers, result.to_dict(), families=families)
    if not any(gold.genes.get(name) or gold.mentions.get(name) for name in answers):
        raise GenepinError(f"{system}: no document with gold genes is among the predictions; check the documents' IDs")
    if absent := [name for name in gold.genes if name not in answers]:
        log.warning(
            "%s: %d gold documents have no prediction and count as empty (%s, ...)", system, len(absent), absent[0]
        )
    return answers


def _documents(gold: Gold, predicted: Iterable[Answers]) -> list[str]:
    more = [name for answers in predicted for name in answers] if gold.kind == "gene list" else []
    return sorted({*gold.genes, *more})


def _main_measure(gold: Gold) -> str:
    if any(gold.genes.values()):
        return "document"
    has_species = any(answer.taxa for spans in gold.mentions.values() for answer in spans.values())
    return "species_accuracy" if has_species else "span"


def _ranking_scores(gold: Gold, answers: Answers, documents: list[str]) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    if any(gold.genes.values()):
        lists = ranking.ranked_lists(gold, answers, documents)
        scores["tap"] = {str(k): round(ranking.tap_k(lists, k), 4) for k in TAP_K}
    if ranks := ranking.mention_ranks(gold.mentions, answers):
        average = ranking.average_rank(ranks)
        scores["precision_at"] = {str(n): round(ranking.precision_at(ranks, n), 1) for n in TOP_N}
        scores["average_rank"] = average and round(average, 2)
    return scores


def _intervals(tallies: Tallies, seed: int) -> dict[str, Any]:
    totals = significance.resampled_totals(np.hstack(list(tallies.values())), seed)
    edges = np.cumsum([rows.shape[1] for rows in tallies.values()])[:-1]
    intervals = {}
    for measure, own in zip(tallies, np.hsplit(totals, edges), strict=True):
        figures: list[Any] = [figure(measure, total) for total in own]
        if isinstance(figures[0], dict):
            intervals[measure] = _rounded({key: significance.interval([f[key] for f in figures]) for key in figures[0]})
        else:
            intervals[measure] = _rounded(significance.interval(figures))
    return intervals


def _compare(counts: Mapping[str, Array], first: str, second: str, seed: int) -> dict[str, Any]:
    difference = significance.paired_bootstrap(counts[first], counts[second], seed)
    return {
        "first": first,
        "second": second,
        "difference": _rounded(difference.points),
        "interval": _rounded(difference.interval),
        "bootstrap_p": difference.p,
        "wilcoxon_p": significance.wilcoxon(*(significance.f_scores(counts[system]) for system in (first, second))),
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(inner) for key, inner in value.items()}
    return [round(inner, 1) for inner in value] if isinstance(value, tuple) else round(value, 1)
