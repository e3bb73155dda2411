import math

import numpy as np
import pytest

from normaliser.evaluation.significance import (
    f_scores,
    friedman,
    interval,
    paired_bootstrap,
    resampled_totals,
    wilcoxon,
)


def documents(right):
    return np.array([(found, 1, 1) for found in right])


def test_the_interval_of_a_proportion_is_the_binomial_one():
    low, high = interval(f_scores(resampled_totals(documents([1] * 280 + [0] * 120))))
    margin = 196 * math.sqrt(0.7 * 0.3 / 400)
    assert (low, high) == pytest.approx((70 - margin, 70 + margin), abs=0.5)


def test_pairing_shows_a_small_steady_gain_that_the_intervals_hide():
    better, worse = documents([1] * 58 + [0] * 42), documents([1] * 50 + [0] * 50)
    assert interval(f_scores(resampled_totals(better)))[0] < interval(f_scores(resampled_totals(worse)))[1]
    points, (low, _), p = paired_bootstrap(better, worse)
    assert (points, low > 0, p < 0.01) == (8, True, True)


def test_a_gain_as_large_as_the_losses_is_not_significant():
    assert paired_bootstrap(documents([1, 0] * 20 + [1]), documents([0, 1] * 20 + [0])).p > 0.5


def test_rank_tests_give_the_textbook_values():
    assert wilcoxon([2, 4, 6, 8, 10, 12], [1, 2, 3, 4, 5, 6]) == pytest.approx(2 / 2**6)
    # Four documents that all rank three systems alike give a statistic of 8 on two degrees of freedom.
    assert friedman([[1] * 4, [2] * 4, [3] * 4]) == pytest.approx(math.exp(-8 / 2))


def test_equal_systems_have_p_1():
    same = documents([1, 0, 1])
    assert (paired_bootstrap(same, same).p, wilcoxon([1, 2], [1, 2]), friedman([[1, 2]] * 3)) == (1, 1, 1)
