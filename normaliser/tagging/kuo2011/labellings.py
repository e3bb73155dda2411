"""The union of the 20 best labellings by a forward and a backward CRF."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from normaliser.model_files import Array
from normaliser.tagging.crf import FORBIDDEN, Column, Crf
from normaliser.tagging.hashing import compiled

BEST_LABELLINGS = 20
# IOB2. The first O after a gene has a state of its own, because MALLET's features also see the previous label.
OUTSIDE, BEGIN, INSIDE, AFTER, EDGE = range(5)
MOVES = {
    OUTSIDE: (OUTSIDE, BEGIN, EDGE),
    BEGIN: (BEGIN, INSIDE, AFTER, EDGE),
    INSIDE: (BEGIN, INSIDE, AFTER, EDGE),
    AFTER: (OUTSIDE, BEGIN, EDGE),
    EDGE: (OUTSIDE, BEGIN),
}


class Votes(NamedTuple):
    """Variant v has the tokens `first[v]:last[v]`, and they are ordered so.

    For each direction, `counts[v]` is how many labellings have the variant and `shares[v]` their part of the
    probability of all 20.
    """

    first: Array
    last: Array
    counts: Array
    shares: Array


def reverse_bounds(bounds: Array) -> Array:
    """The sentences' bounds once all the tokens are in reverse order."""
    return np.ascontiguousarray(bounds[-1] - bounds[::-1])


def vote(forward_crf: Crf, backward_crf: Crf, columns: Iterable[Column], bounds: Array) -> Votes:
    """Decode every sentence in both directions, and count the spans."""
    size = int(bounds[-1])
    onward, back = np.zeros((2, size, EDGE), np.float32)
    for column in columns:
        onward += forward_crf.emissions([column], size)
        back += backward_crf.emissions([column], size)
    forward = _spans(onward, forward_crf.transitions, bounds)
    backward = _spans(np.ascontiguousarray(back[::-1]), backward_crf.transitions, reverse_bounds(bounds))
    first = np.concatenate([forward[0], size - backward[1]])
    last = np.concatenate([forward[1], size - backward[0]])
    spans, variant = np.unique(first * (size + 1) + last, return_inverse=True)
    cell = 2 * variant + (np.arange(len(first)) >= len(forward[0]))
    counts = np.bincount(cell, minlength=2 * len(spans))
    shares = np.bincount(cell, np.concatenate([forward[2], backward[2]]), 2 * len(spans))
    return Votes(spans // (size + 1), spans % (size + 1), counts.reshape(-1, 2), shares.reshape(-1, 2))


@compiled
def best_labellings(emissions: Array, transitions: Array, most: int) -> tuple[Array, Array]:
    """One sentence's likeliest labellings and their scores, the best first, by Viterbi with `most` paths a state."""
    size, edge = emissions.shape
    scores = np.full((size + 1, edge + 1, most), -np.inf)
    back = np.zeros((size + 1, edge + 1, most), np.int32)
    for label in range(edge):
        if transitions[edge, label] > FORBIDDEN / 2:
            scores[0, label, 0] = transitions[edge, label] + emissions[0, label]
    heads = np.zeros(edge, np.int64)
    for i in range(1, size + 1):
        for to in range(edge) if i < size else range(edge, edge + 1):
            # Each source's paths are sorted, so merging them takes one pass.
            heads[:] = 0
            for rank in range(most):
                best, winner = -np.inf, -1
                for source in range(edge):
                    score = scores[i - 1, source, heads[source]] + transitions[source, to]
                    if score > best and transitions[source, to] > FORBIDDEN / 2:
                        best, winner = score, source
                if winner < 0:
                    break
                scores[i, to, rank] = best + (emissions[i, to] if i < size else 0.0)
                back[i, to, rank] = winner * most + heads[winner]
                heads[winner] += 1
    found = np.count_nonzero(scores[size, edge] > -np.inf)
    labels = np.empty((found, size), np.int8)
    for path in range(found):
        label, rank = edge, path
        for i in range(size, 0, -1):
            label, rank = back[i, label, rank] // most, back[i, label, rank] % most
            labels[path, i - 1] = label
    return labels, scores[size, edge, :found].copy()


@compiled
def _spans(emissions: Array, transitions: Array, bounds: Array) -> tuple[Array, Array, Array]:
    first, last, shares = [], [], []
    for s in range(len(bounds) - 1):
        start, end = bounds[s], bounds[s + 1]
        if start == end:
            continue
        labels, scores = best_labellings(emissions[start:end], transitions, BEST_LABELLINGS)
        weights = np.exp(scores - scores[0])
        weights /= weights.sum()
        for path in range(len(labels)):
            for i in range(end - start):
                if labels[path, i] == BEGIN:
                    first.append(start + i)
                    last.append(start + i + 1)
                    shares.append(weights[path])
                elif labels[path, i] == INSIDE:
                    last[-1] += 1
    return np.array(first, np.int64), np.array(last, np.int64), np.array(shares, np.float64)
