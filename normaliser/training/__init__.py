"""Rebuilds the models from corpora. Annotation never imports it."""
