"""Rebuilds the models from corpora. Annotation never imports it."""

from normaliser.training.rebuild import train_models

__all__ = ["train_models"]
