"""Uncertainty, with documents as the unit: bootstrap intervals, and tests between systems."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normaliser.model_files import Array

RESAMPLES = 2000


class Difference(NamedTuple):
    """One system's F less another's, its 95% interval, and the two-sided chance of so large a gap between equals."""

    points: float
    interval: tuple[float, float]
    p: float


def resampled_totals(tallies: Array, seed: int = 0) -> Array:
    """A row of column sums for each resample of the rows. The same seed and number of rows draw the same rows."""
    random, size = np.random.default_rng(seed), len(tallies)
    return np.array([np.bincount(random.integers(size, size=size), minlength=size) @ tallies for _ in range(RESAMPLES)])


def interval(values: Sequence[float] | Array) -> tuple[float, float]:
    """The central 95%."""
    low, high = np.percentile(values, (2.5, 97.5)).tolist()
    return low, high


def f_scores(counts: Array) -> Array:
    """F for each row of (right, predicted, gold). Finding nothing where there is nothing scores 100."""
    size = counts[..., 1] + counts[..., 2]
    return np.where(size > 0, 200 * counts[..., 0] / np.maximum(size, 1), 100.0)


def paired_bootstrap(first: Array, second: Array, seed: int = 0) -> Difference:
    """Both have a row (right, predicted, gold) for each of the same documents."""
    gaps = f_scores(resampled_totals(first, seed)) - f_scores(resampled_totals(second, seed))
    rarer_side = min(np.count_nonzero(gaps <= 0), np.count_nonzero(gaps >= 0))
    points = float(f_scores(first.sum(axis=0)) - f_scores(second.sum(axis=0)))
    return Difference(points, interval(gaps), min(1.0, 2 * (int(rarer_side) + 1) / (RESAMPLES + 1)))


def wilcoxon(first: Sequence[float] | Array, second: Sequence[float] | Array) -> float:
    """The two-sided p of the signed-rank test on two systems' scores for the same documents."""
    from scipy import stats

    return 1.0 if np.array_equal(first, second) else float(stats.wilcoxon(first, second).pvalue)


def friedman(scores: Sequence[Sequence[float] | Array]) -> float:
    """The p of the test that three or more systems score alike on the same documents."""
    from scipy import stats

    return 1.0 if not np.ptp(np.array(scores), axis=0).any() else float(stats.friedmanchisquare(*scores).pvalue)
