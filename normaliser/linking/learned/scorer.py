"""A ranker's model: boosted trees and a small network, whose log-odds are averaged because they err differently."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from normaliser.linking.learned.arrays import Table, logistic
from normaliser.model_files import Array, pack_text, unpack_text
from normaliser.tagging.hashing import compiled

_BLOCK = 256


class Trees(NamedTuple):
    """Every tree is full, so that a batch walks it without branching.

    Node n has the children 2n and 2n + 1, and the root is 1. A row goes right if its value is over the threshold.
    """

    features: Array
    thresholds: Array
    leaves: Array


class Network(NamedTuple):
    """One layer of rectified units over the `squashed` features. The last unit is linear."""

    weights: Array
    biases: Array
    outputs: Array


class Scorer(NamedTuple):
    columns: tuple[str, ...]
    trees: Trees
    network: Network

    def predict(self, table: Table) -> Array:
        rows = as_matrix(table, self.columns)
        margins = _walk(rows, *self.trees) + _feed(squashed(rows), *self.network)
        return logistic(margins / 2)

    def to_arrays(self, prefix: str) -> dict[str, Array]:
        arrays = {"columns": pack_text(" ".join(self.columns))} | self.trees._asdict() | self.network._asdict()
        return {f"{prefix}.{name}": array for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str) -> Self:
        trees = Trees(*(arrays[f"{prefix}.{name}"] for name in Trees._fields))
        network = Network(*(arrays[f"{prefix}.{name}"] for name in Network._fields))
        return cls(tuple(unpack_text(arrays[f"{prefix}.columns"]).split()), trees, network)


def as_matrix(table: Table, columns: tuple[str, ...]) -> Array:
    return np.array([table[column] for column in columns], np.float32).T.copy()


def squashed(rows: Array) -> Array:
    """Counts and distances, brought near the scale of the probabilities."""
    return rows / np.sqrt(np.abs(rows) + np.float32(0.5))


@compiled
def _walk(rows: Array, features: Array, thresholds: Array, leaves: Array) -> Array:
    margins = np.zeros(len(rows))
    width = leaves.shape[1]
    nodes = np.empty(_BLOCK, np.uint32)
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        for tree in range(len(leaves)):
            feature, threshold = features[tree], thresholds[tree]
            nodes[:] = 1
            level = 1
            while level < width:
                for i in range(len(block)):
                    node = nodes[i]
                    nodes[i] = node + node + np.uint32(block[i, feature[node]] > threshold[node])
                level *= 2
            for i in range(len(block)):
                margins[start + i] += leaves[tree, nodes[i] - width]
    return margins


@compiled
def _feed(rows: Array, weights: Array, biases: Array, outputs: Array) -> Array:
    """Row by row, since a matrix product rounds differently for batches of different sizes."""
    margins = np.zeros(len(rows))
    units = np.empty(len(biases), np.float32)
    for i in range(len(rows)):
        units[:] = biases
        for column in range(rows.shape[1]):
            value, own = rows[i, column], weights[column]
            if value != 0:
                for unit in range(len(units)):
                    units[unit] += value * own[unit]
        margins[i] = units[-1]
        for unit in range(len(outputs)):
            margins[i] += max(units[unit], 0) * outputs[unit]
    return margins
