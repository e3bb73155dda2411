"""Gradient-boosted trees as arrays. Every tree is full, so that a batch walks it without branching."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from normaliser.linking.learned.arrays import Table
from normaliser.model_files import Array, pack_text, unpack_text
from normaliser.tagging.hashing import compiled

_BLOCK = 256


class Trees(NamedTuple):
    """Node n has the children 2n and 2n + 1, and the root is 1. A row goes right if its value is over the threshold."""

    columns: tuple[str, ...]
    features: Array
    thresholds: Array
    leaves: Array

    def predict(self, table: Table) -> Array:
        rows = np.array([table[column] for column in self.columns], np.float32).T.copy()
        return 1 / (1 + np.exp(-_margins(rows, self.features, self.thresholds, self.leaves)))

    def to_arrays(self, prefix: str) -> dict[str, Array]:
        arrays = self._asdict() | {"columns": pack_text(" ".join(self.columns))}
        return {f"{prefix}.{name}": array for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str) -> Self:
        columns, *rest = (arrays[f"{prefix}.{name}"] for name in cls._fields)
        return cls(tuple(unpack_text(columns).split()), *rest)


@compiled
def _margins(rows: Array, features: Array, thresholds: Array, leaves: Array) -> Array:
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
