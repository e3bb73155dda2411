"""An evaluation as plain text: a row for each figure, and a column for each system."""

from collections.abc import Iterator, Mapping
from typing import Any

from normaliser.evaluation.report import Evaluation

_LABELS = {"mention_id": "mention ID ", "tap": "TAP-", "brier_skill": "Brier skill "}
_DIGITS = {"tap": 4, "average_rank": 2}


def format_evaluation(evaluation: Evaluation, ambiguity: Mapping[str, float] | None = None) -> str:
    columns = [dict(_cells(scores, evaluation.intervals[system])) for system, scores in evaluation.scores.items()]
    rows = [["", *evaluation.scores], *([label, *(column[label] for column in columns)] for label in columns[0])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += ["", "Brackets hold 95% bootstrap intervals over documents."]
    measure = "species accuracy" if evaluation.compared_by == "species_accuracy" else f"{evaluation.compared_by} F"
    for pair in evaluation.comparisons:
        lines.append(
            f"{pair['first']} less {pair['second']}: {measure} {pair['difference']:+.1f} {pair['interval']}, "
            f"paired bootstrap p = {pair['bootstrap_p']:.2g}, Wilcoxon p = {pair['wilcoxon_p']:.2g}"
        )
    if evaluation.friedman_p is not None:
        lines.append(f"All systems: Friedman p = {evaluation.friedman_p:.2g}")
    if ambiguity:
        lines.append(
            f"Ambiguity of {ambiguity['names']} gold names: {ambiguity['without_species']} genes a name, "
            f"and {ambiguity['with_species']} in its species"
        )
    return "\n".join(lines)


def _cells(scores: Mapping[str, Any], intervals: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for measure, figures in scores.items():
        label, bounds = _LABELS.get(measure, measure.replace("_", " ") + " "), intervals.get(measure)
        for key, value in figures.items() if isinstance(figures, dict) else [("", figures)]:
            cell = "none" if value is None else f"{value:.{_DIGITS.get(measure, 1)}f}"
            yield (label + key).strip(), f"{cell:>4} {bounds[key] if key else bounds}" if bounds else cell
