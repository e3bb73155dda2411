"""Precision, recall and F, as percentages."""

from collections.abc import Set
from typing import NamedTuple, Self


class Counts(NamedTuple):
    right: int
    predicted: int
    gold: int

    @classmethod
    def of(cls, predicted: Set[object], gold: Set[object]) -> Self:
        return cls(len(predicted & gold), len(predicted), len(gold))

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.gold, 1)

    @property
    def f(self) -> float:
        return 200 * self.right / max(self.predicted + self.gold, 1)

    def figures(self, digits: int = 1) -> dict[str, float]:
        return {"P": round(self.precision, digits), "R": round(self.recall, digits), "F": round(self.f, digits)}
