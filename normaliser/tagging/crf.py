"""A linear-chain conditional random field over hashed features."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from zlib import crc32

import numpy as np

from normaliser.model_files import Array
from normaliser.tagging.hashing import PRIME, VALUE_MASK, build_table, compiled, look_up, pack_entries

FORBIDDEN = -1e4

Column = tuple[str, Array]
"""A feature's name, and for each token a uint64 value. A value of 0 means that the token lacks the feature."""


@compiled
def feature_key(salt: np.uint64, value: np.uint64) -> np.uint64:
    return ((value ^ (value >> np.uint64(31))) + salt * PRIME) * PRIME


def salt_of(name: str) -> np.uint64:
    return np.uint64(crc32(name.encode()))


@dataclass(frozen=True)
class Crf:
    """`weights[i]` belongs to the feature `keys[i]`. The last index of `transitions[from, to]` is the edge.

    A stored model's weights stay single bytes, to be multiplied by `scale`, so that they fit the processor's cache.
    """

    keys: Array
    weights: Array
    transitions: Array
    scale: float = 1.0

    def emissions(self, columns: Iterable[Column], tokens: int) -> Array:
        """Each token's score for each label."""
        scores = np.zeros((tokens, self.weights.shape[1]), np.float32)
        for name, values in columns:
            _add_scores(scores, values, salt_of(name), self._table, self.weights, np.float32(self.scale))
        return scores

    def to_arrays(self, prefix: str = "") -> dict[str, Array]:
        """Weights are rounded to one byte each."""
        weights = self.weights * np.float32(self.scale)
        scale = max(float(np.abs(weights).max(initial=0)), 1e-6) / 127
        return {
            f"{prefix}keys": self.keys & ~VALUE_MASK,
            f"{prefix}weights": np.round(weights / scale).astype(np.int8),
            f"{prefix}scale": np.array(scale, np.float32),
            f"{prefix}transitions": self.transitions,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str = "") -> Self:
        keys, weights, transitions = (arrays[f"{prefix}{name}"] for name in ("keys", "weights", "transitions"))
        return cls(keys, weights, transitions, float(arrays[f"{prefix}scale"]))

    @cached_property
    def _table(self) -> Array:
        return build_table(pack_entries(self.keys, np.arange(1, len(self.keys) + 1)))


@compiled
def _add_scores(scores: Array, values: Array, salt: np.uint64, table: Array, weights: Array, scale: np.float32) -> None:
    keys = np.empty(len(values), np.uint64)
    for i in range(len(values)):
        keys[i] = feature_key(salt, values[i])
    rows = look_up(table, keys)
    # A token without the feature adds the first row times 0, which is quicker than a branch that cannot be foreseen.
    for i in range(len(values) if len(weights) else 0):
        row, factor = np.uint32(max(rows[i] - 1, 0)), scale * np.float32((rows[i] != 0) & (values[i] != 0))
        for label in range(scores.shape[1]):
            scores[i, label] += np.float32(weights[row, label]) * factor


def potentials(emissions: Array) -> Array:
    return np.exp(np.maximum(emissions - emissions.max(axis=1, keepdims=True), -60)).astype(np.float64)  # type: ignore[no-any-return]


@compiled
def forward_backward(factors: Array, moves: Array, alpha: Array, beta: Array, scales: Array) -> None:
    """Fill one sentence's scaled lattice from exponentiated scores. A label's marginal is then `alpha * beta`."""
    size, edge = factors.shape
    for i in range(size):
        total = 0.0
        for to in range(edge):
            inflow = moves[edge, to] if i == 0 else 0.0
            if i > 0:
                for source in range(edge):
                    inflow += alpha[i - 1, source] * moves[source, to]
            alpha[i, to] = inflow * factors[i, to]
            total += alpha[i, to] * (moves[to, edge] if i == size - 1 else 1.0)
        scales[i] = total
        for to in range(edge):
            alpha[i, to] /= total
    for i in range(size - 1, -1, -1):
        for source in range(edge):
            if i == size - 1:
                beta[i, source] = moves[source, edge]
            else:
                outflow = 0.0
                for to in range(edge):
                    outflow += moves[source, to] * factors[i + 1, to] * beta[i + 1, to]
                beta[i, source] = outflow / scales[i + 1]
