"""Sums and maxima over groups of rows and over overlapping spans."""

import numpy as np

from normaliser.model_files import Array
from normaliser.tagging.hashing import compiled

Table = dict[str, Array]
"""Named feature columns of equal length."""


def place(group: Array, position: Array) -> Array:
    """One sortable number for a position within a group, such as an offset within a document."""
    return np.asarray((group.astype(np.int64) << 32) + position)


def logistic(margins: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-margins)))


class Groups:
    """Rows with equal keys form a group. Results have a value for each group; `of_row` spreads them over the rows."""

    def __init__(self, keys: Array) -> None:
        self.keys, self.first, self.of_row = np.unique(keys, return_index=True, return_inverse=True)
        self.sizes = np.bincount(self.of_row, minlength=len(self.keys))

    def sum(self, values: Array) -> Array:
        return np.bincount(self.of_row, values, len(self.keys))

    def mean(self, values: Array) -> Array:
        return self.sum(values) / self.sizes

    def max(self, values: Array) -> Array:
        return values[self.best(values)]

    def best(self, values: Array) -> Array:
        """The first row of each group that has its highest value."""
        return _best(self.of_row, self.first, values.astype(np.float64))

    def rivals(self, values: Array) -> Array:
        """For each row, the highest value among the others of its group, or 0."""
        best, rest = self.best(values), values.astype(np.float64)
        rest[best] = 0
        found: Array = values[best][self.of_row].astype(np.float64)
        found[best] = self.max(rest)
        return found


@compiled
def _best(of_row: Array, first: Array, values: Array) -> Array:
    best = first.copy()
    for row, group in enumerate(of_row):
        if values[row] > values[best[group]]:
            best[group] = row
    return best


@compiled
def overlapping(starts: Array, ends: Array, values: Array) -> Array:
    """For spans ordered by start: the highest value among those around each, inside it, and crossing it."""
    found = np.zeros((3, len(starts)))
    for i in range(len(starts)):
        for j in range(i + 1, len(starts)):
            if starts[j] >= ends[i]:
                break
            if ends[j] <= ends[i]:
                of_i, of_j = 1, 0
            elif starts[j] == starts[i]:
                of_i, of_j = 0, 1
            else:
                of_i, of_j = 2, 2
            found[of_i, i] = max(found[of_i, i], values[j])
            found[of_j, j] = max(found[of_j, j], values[i])
    return found


def expand(counts: Array) -> tuple[Array, Array]:
    """With counts 2, 1: the owners 0, 0, 1 and the places 0, 1, 0."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
