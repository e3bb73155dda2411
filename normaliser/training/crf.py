"""Trains a CRF by AdaGrad with feature dropout. A token may allow several labels, where its corpus does not say."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from normaliser.model_files import Array
from normaliser.tagging.crf import FORBIDDEN, Column, Crf, feature_key, forward_backward, salt_of
from normaliser.tagging.hashing import PRIME, SEED, VALUE_MASK, compiled, slot_of

_TABLE_SIZE = 1 << 24


class Examples(NamedTuple):
    """`rows[token]` holds 1-based indexes into `keys`, or 0. Sentence s has the tokens `bounds[s]:bounds[s + 1]`."""

    keys: Array
    rows: Array
    bounds: Array


def number_features(columns: Iterable[Column], bounds: Array) -> Examples:
    table, keys = np.zeros(_TABLE_SIZE, np.uint64), np.zeros(_TABLE_SIZE // 2 + 1, np.uint64)
    count, rows = 0, []
    for name, values in columns:
        rows.append(np.zeros(len(values), np.int32))
        count = _number(values, salt_of(name), table, keys, count, rows[-1])
    return Examples(keys[:count].copy(), np.stack(rows, axis=1), bounds)


def train_crf(
    examples: Examples,
    labels: Array,
    allowed_moves: Array,
    sampling: Array,
    *,
    epochs: int = 10,
    rate: float = 0.1,
    dropout: float = 0.3,
    most_features: int = 300_000,
    seed: int = 0,
) -> Crf:
    """Fit a CRF and keep its strongest features.

    `labels[token]` has a bit set for each label that is right. `allowed_moves[from, to]` is a square of booleans whose
    last index is the sentence's edge. `sampling[sentence]` is the chance that an epoch uses it: 0 holds it out.
    """
    random = np.random.default_rng(seed)
    size = len(allowed_moves) - 1
    # The last column is AdaGrad's sum of squares, kept beside its weights for the cache's sake.
    weights = np.zeros((len(examples.keys) + 1, size + 1), np.float32)
    transitions = np.where(allowed_moves, 0.0, FORBIDDEN)
    squares = np.ones_like(transitions)
    for epoch in range(epochs):
        chosen = random.permutation(np.flatnonzero(random.random(len(sampling)) < sampling))
        step = rate * min(1.0, 2 * (epochs - epoch) / (epochs + 1))
        state = np.uint64(random.integers(1, 2**62))
        _epoch(examples.rows, examples.bounds, labels, chosen, weights, transitions, squares, step, dropout, state)
    strength = np.ptp(weights[1:, :size], axis=1)
    kept = np.argsort(-strength, kind="stable")[: min(most_features, np.count_nonzero(strength))]
    kept = kept[np.argsort(examples.keys[kept])]
    return Crf(examples.keys[kept], weights[kept + 1, :size] * np.float32(1 - dropout), transitions)


@compiled
def _number(values: Array, salt: np.uint64, table: Array, keys: Array, count: int, rows: Array) -> int:
    for i in range(len(values)):
        if values[i]:
            key = feature_key(salt, values[i])
            slot = slot_of(table, key)
            if table[slot] == 0 and count < len(keys):
                keys[count] = key
                count += 1
                table[slot] = (key & ~VALUE_MASK) | np.uint64(count)
            rows[i] = table[slot] & VALUE_MASK
    return count


@compiled
def _expectations(factors: Array, moves: Array, sign: float, by_token: Array, by_move: Array) -> None:
    length, edge = factors.shape
    alpha, beta, scales = np.empty((length, edge)), np.empty((length, edge)), np.empty(length)
    forward_backward(factors, moves, alpha, beta, scales)
    for i in range(length):
        for to in range(edge):
            marginal = alpha[i, to] * beta[i, to]
            if marginal < 1e-5:
                continue
            by_token[i, to] += sign * marginal
            if i == length - 1:
                by_move[to, edge] += sign * marginal
            if i == 0:
                by_move[edge, to] += sign * marginal
            else:
                onward = sign * factors[i, to] * beta[i, to] / scales[i]
                for source in range(edge):
                    by_move[source, to] += alpha[i - 1, source] * moves[source, to] * onward


@compiled
def _epoch(
    rows: Array,
    bounds: Array,
    labels: Array,
    sentences: Array,
    weights: Array,
    transitions: Array,
    squares: Array,
    rate: float,
    dropout: float,
    state: np.uint64,
) -> None:
    size = len(transitions) - 1
    threshold = np.uint64(dropout * 2**16)
    for s in sentences:
        start, length = bounds[s], bounds[s + 1] - bounds[s]
        if length == 0:
            continue
        active, counts = np.empty((length, rows.shape[1]), np.int32), np.zeros(length, np.int64)
        free, right = np.zeros((length, size)), np.zeros((length, size))
        for i in range(length):
            count = 0
            for row in rows[start + i]:
                state = state * PRIME + SEED
                active[i, count] = row
                count += (row != 0) & (state >> np.uint64(48) >= threshold)
            counts[i] = count
            for row in active[i, :count]:
                for label in range(size):
                    free[i, label] += weights[row, label]
            top = free[i].max()
            for label in range(size):
                free[i, label] = np.exp(max(free[i, label] - top, -60.0))
                right[i, label] = free[i, label] * (labels[start + i] >> label & 1)
        moves = np.exp(transitions)
        by_token, by_move = np.zeros((length, size)), np.zeros_like(transitions)
        _expectations(right, moves, 1.0, by_token, by_move)
        _expectations(free, moves, -1.0, by_token, by_move)
        squares += by_move**2
        transitions += 2 * rate * by_move / np.sqrt(squares)
        for i in range(length):
            norm = 0.0
            for label in range(size):
                norm += by_token[i, label] ** 2
            if norm > 1e-5:
                for row in active[i, : counts[i]]:
                    weights[row, size] += norm
                    step = rate / np.sqrt(weights[row, size] + 0.1)
                    for label in range(size):
                        weights[row, label] += step * by_token[i, label]
