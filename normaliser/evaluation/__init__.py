"""Scores predictions against gold corpora."""

from normaliser.evaluation.gold import Gold, read_gold
from normaliser.evaluation.report import Evaluation, evaluate

__all__ = ["Evaluation", "Gold", "evaluate", "read_gold"]
