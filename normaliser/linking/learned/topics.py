"""Guesses a document's species from all its words, for when it names none or several."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from normaliser.model_files import Array, pack_text, unpack_text
from species.mentions import HUMAN, MOUSE, RAT

# The last column stands for every other species.
TOPIC_TAXA = (HUMAN, MOUSE, RAT)
_SEPARATORS = bytes(c if chr(c).isalnum() or c > 127 else 32 for c in range(256))


def words_of(text: str) -> set[str]:
    return set(text.lower().encode("ascii", "replace").translate(_SEPARATORS).decode().split())


class Topics(NamedTuple):
    """Logistic regressions on the set of words. The last row of `weights` is the intercept."""

    rows: Mapping[str, int]
    weights: Array

    def predict(self, documents: Sequence[set[str]]) -> Array:
        margins = np.tile(self.weights[-1].astype(np.float64), (len(documents), 1))
        for margin, words in zip(margins, documents, strict=True):
            if rows := sorted(map(self.rows.__getitem__, self.rows.keys() & words)):
                margin += self.weights[rows].sum(axis=0) / len(rows) ** 0.5
        return 1 / (1 + np.exp(-margins))

    def to_arrays(self, prefix: str) -> dict[str, Array]:
        return {f"{prefix}.words": pack_text(" ".join(self.rows)), f"{prefix}.weights": self.weights}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], prefix: str) -> Self:
        words = unpack_text(arrays[f"{prefix}.words"]).split()
        return cls({word: row for row, word in enumerate(words)}, arrays[f"{prefix}.weights"])
