from itertools import product

import numpy as np
import pytest

from normaliser.tagging.learned import BEGIN, END, FAMILY, GENE, INSIDE, LABELS, LEAST_CHANCE, SINGLE, _likely_spans
from normaliser.training.learned.tagger import _allowed_moves


def test_a_spans_chance_is_the_sum_over_every_labelling_that_has_it():
    random, size = np.random.default_rng(0), 4
    factors, moves = random.random((size, LABELS)) ** 3, random.random((LABELS + 1, LABELS + 1)) * _allowed_moves()
    weights = {
        labels: np.prod(factors[range(size), labels]) * np.prod(moves[[LABELS, *labels], [*labels, LABELS]])
        for labels in product(range(LABELS), repeat=size)
    }

    def chance(first, last, kind):
        places = [SINGLE] if first == last else [BEGIN, *[INSIDE] * (last - first - 1), END]
        wanted = tuple(kind + place for place in places)
        return sum(w for labels, w in weights.items() if labels[first : last + 1] == wanted) / sum(weights.values())

    every = [(a, b, chance(a, b, GENE), chance(a, b, FAMILY)) for a in range(size) for b in range(a, size)]
    expected = np.array([row for row in every if row[2] + row[3] >= LEAST_CHANCE])
    assert len(expected) > size
    assert _likely_spans(factors, moves, np.array([0, size]), np.zeros(size, np.int64)) == pytest.approx(expected)
